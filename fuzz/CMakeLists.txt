foulplay_harness_module(fuzz_campaign campaign harness_campaign harness_profile)
foulplay_embed(TARGET fuzz_campaign FUNCTION node_agent_text FOLDER campaign/node)
# Whoever links this also links a build of the target's core.
add_library(fuzz_reference STATIC reference/target_core.cpp)
target_link_libraries(fuzz_reference PUBLIC harness_campaign harness_profile)
if(FOULPLAY_TESTING)
  # The tests drive that core through the binary wire's client and the trusted tools too.
  target_link_libraries(fuzz_reference INTERFACE target_client target_tools)
endif()

# The fuzz programs sanitize what they test, and take the harness from the optimised build.
if(FOULPLAY_TESTING)
  return()
endif()

include(${PROJECT_SOURCE_DIR}/cmake/add_fuzzer.cmake)
foulplay_harness_module(fuzz_arena arena fuzz_campaign)
# The linker takes it only for a program that has no subject of its own.
set_source_files_properties(arena/own_subject.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# It defines what the other files' headers declare.
set_source_files_properties(arena/string_functions.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
add_library(fuzz_match_target STATIC targets/match.cpp)
target_link_libraries(fuzz_match_target PUBLIC fuzz_arena)
add_library(foulplay::match_fuzzer ALIAS fuzz_match_target)

# The flaw switch is left out, so that it gives the fuzzers no coverage.
add_library(fuzzed_core STATIC)
foreach(module engine commands codec ingress match)
  get_target_property(sources target_${module} SOURCES)
  target_sources(fuzzed_core PRIVATE ${sources})
endforeach()
target_link_libraries(fuzzed_core PUBLIC target_flaws target_identity simdjson::simdjson Boost::json fmt::fmt)
foulplay_instrument_core(fuzzed_core)

foulplay_fuzz_program(match fuzz_match_target fuzz_reference fuzzed_core)
foulplay_fuzz_program(envelope fuzz_arena fuzz_reference fuzzed_core)
foulplay_fuzz_program(frames fuzzed_core)
foulplay_fuzz_program(readers harness_process harness_profile harness_record harness_session fuzzed_core)
foulplay_fuzz_program(decoder fuzzed_core)
foulplay_fuzz_program(binary fuzzed_core)
target_sources(foulplay-fuzz-match PRIVATE reference/subject.cpp)
target_sources(foulplay-fuzz-envelope PRIVATE reference/subject.cpp)
foreach(name envelope frames readers decoder binary)
  target_sources(foulplay-fuzz-${name} PRIVATE targets/${name}.cpp)
endforeach()

# The adapter's readers are under test too.
get_target_property(client_sources target_client SOURCES)
target_sources(foulplay-fuzz-binary PRIVATE ${client_sources})

# The readers get an instrumented copy of their own.
file(GLOB profile_readers CONFIGURE_DEPENDS ../harness/profile/*.cpp)
file(GLOB har_readers CONFIGURE_DEPENDS ../harness/draft/*.cpp)
set(other_readers ../harness/model/template.cpp ../harness/codec/msgpack.cpp ../harness/transport/frames.cpp
                  ../harness/state/updates.cpp)
target_sources(foulplay-fuzz-readers PRIVATE ${profile_readers} ${other_readers})
set_source_files_properties(${other_readers} DIRECTORY ../harness PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
add_library(fuzzed_draft OBJECT ${har_readers})
target_link_libraries(fuzzed_draft PRIVATE harness_model)
target_compile_options(fuzzed_draft PRIVATE ${FOULPLAY_FUZZ_FLAGS} -O0)
target_link_libraries(foulplay-fuzz-readers PRIVATE fuzzed_draft)
foreach(name frames readers binary)
  target_compile_options(foulplay-fuzz-${name} PRIVATE ${FOULPLAY_FUZZ_FLAGS} -O1)
endforeach()

add_subdirectory(example)
