foulplay_harness_module(fuzz_campaign campaign harness_drive harness_probe harness_profile)

if(NOT FOULPLAY_SANITIZE MATCHES address)
  return()
endif()

foulplay_harness_module(fuzz_arena arena fuzz_campaign)
foulplay_harness_module(fuzz_reference reference harness_drive harness_profile target_match)
add_library(fuzz_match_target OBJECT targets/match.cpp)
target_link_libraries(fuzz_match_target PUBLIC fuzz_arena)

add_custom_target(fuzzers)
include(${PROJECT_SOURCE_DIR}/cmake/add_fuzzer.cmake)

foulplay_fuzz_program(match fuzz_match_target fuzz_reference)
foulplay_fuzz_program(envelope fuzz_arena fuzz_reference)
foulplay_fuzz_program(frames target_match)
foulplay_fuzz_program(readers fuzz_arena target_match)
foreach(name envelope frames readers)
  target_sources(foulplay-fuzz-${name} PRIVATE targets/${name}.cpp)
endforeach()
target_compile_options(foulplay-fuzz-frames PRIVATE -fsanitize=fuzzer-no-link)

# The readers get a copy of their own with coverage, so that the match fuzzer is guided by the server alone.
target_sources(foulplay-fuzz-readers PRIVATE ../harness/wire/frames.cpp ../harness/wire/updates.cpp)
file(GLOB profile_readers ../harness/profile/*.cpp)
target_sources(foulplay-fuzz-readers PRIVATE ${profile_readers})
target_compile_options(foulplay-fuzz-readers PRIVATE -fsanitize=fuzzer-no-link)
target_precompile_headers(foulplay-fuzz-readers PRIVATE <toml++/toml.h> <boost/json/value.hpp> <fmt/format.h>)

add_subdirectory(example)
