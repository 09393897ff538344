find_package(GTest REQUIRED)
include(GoogleTest)

file(GLOB unit_sources CONFIGURE_DEPENDS unit/*.cpp)
file(GLOB_RECURSE other_sources CONFIGURE_DEPENDS *.cpp)
list(FILTER other_sources EXCLUDE REGEX "/node_modules/|/tests/unit/")
if(NOT FOULPLAY_SANITIZE)
  # It counts through the sanitizer's hooks.
  list(FILTER other_sources EXCLUDE REGEX allocation_test)
endif()
add_executable(foulplay-unit ${unit_sources})
add_executable(foulplay-tests ${other_sources})

foreach(program foulplay-unit foulplay-tests)
  target_link_libraries(${program} PRIVATE fuzz_campaign fuzz_reference harness_exhibit harness_protobuf harness_record target_match load reports GTest::gmock GTest::gtest_main)
  target_compile_definitions(${program} PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}" BIN_DIR="${FOULPLAY_BIN_DIR}"
                             ASAN_BIN_DIR="${PROJECT_BINARY_DIR}/bin" TSAN_BIN_DIR="${PROJECT_BINARY_DIR}/../tsan/bin")
  # The tests' own code is not worth optimising, and takes three times as long to compile with it.
  target_compile_options(${program} PRIVATE -O0)
endforeach()

# The longest start first, so that no core idles at the end. tests/measure/long-tests runs those that are named Long.
set(longest "Deaths.*:DeclaredDrift.*:LobbyGame.*:*boardgameio*:*world*:*slow_reader*:*cancel_index*:*unanswered*:*Sound*:Load.*")
set(discovery DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES)
gtest_discover_tests(foulplay-tests ${discovery} TEST_FILTER "${longest}-Long/*" PROPERTIES TIMEOUT 600 COST 1)
gtest_discover_tests(foulplay-tests ${discovery} TEST_FILTER "-${longest}:Long/*" PROPERTIES TIMEOUT 600)
gtest_discover_tests(foulplay-unit ${discovery} PROPERTIES TIMEOUT 600)
