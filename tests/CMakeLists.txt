find_package(GTest REQUIRED)
include(GoogleTest)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX /node_modules/)
add_executable(foulplay-tests ${sources})
target_link_libraries(foulplay-tests PRIVATE fuzz_reference target_match harness_probe load reports GTest::gmock GTest::gtest_main)

target_compile_definitions(foulplay-tests PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}" BIN_DIR="${FOULPLAY_BIN_DIR}"
                           ASAN_BIN_DIR="${PROJECT_BINARY_DIR}/bin" TSAN_BIN_DIR="${PROJECT_BINARY_DIR}/../tsan/bin")
# The tests' own code is not worth optimising, and takes three times as long to compile with it.
target_compile_options(foulplay-tests PRIVATE -O0)
# The longest start first, so that no core idles at the end.
set(longest "*boardgameio*:*slow_reader*:*cancel_index*:*unanswered*:*Sound*:Load.*")
set(discovery DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES)
gtest_discover_tests(foulplay-tests ${discovery} TEST_FILTER "${longest}" PROPERTIES TIMEOUT 600 COST 1)
gtest_discover_tests(foulplay-tests ${discovery} TEST_FILTER "-${longest}" PROPERTIES TIMEOUT 600)
