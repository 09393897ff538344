foulplay_harness_module(fuzz_campaign campaign harness_drive harness_probe harness_profile)

if(NOT FOULPLAY_SANITIZE MATCHES address)
  return()
endif()

foulplay_harness_module(fuzz_arena arena fuzz_campaign)
foulplay_harness_module(fuzz_reference reference harness_drive harness_profile target_match)

add_custom_target(fuzzers)
foreach(name envelope)
  add_executable(foulplay-fuzz-${name} targets/${name}.cpp)
  target_link_libraries(foulplay-fuzz-${name} PRIVATE fuzz_arena fuzz_reference)
  target_link_options(foulplay-fuzz-${name} PRIVATE -fsanitize=fuzzer)
  set_target_properties(foulplay-fuzz-${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${FOULPLAY_BIN_DIR})
  add_dependencies(fuzzers foulplay-fuzz-${name})
endforeach()
