if(NOT TARGET fuzzers)
  add_custom_target(fuzzers)
endif()

set(FOULPLAY_FUZZ_FLAGS -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
                        -gline-tables-only)
# Counts for `foulplay fuzz --coverage`, which names a real file.
set(FOULPLAY_COUNT_FLAG -fprofile-instr-generate=/dev/null)

# Tracing comparisons would halve the speed, and the mutators take their constants from the profile instead.
function(foulplay_instrument_core library)
  target_compile_options(${library} PRIVATE ${FOULPLAY_FUZZ_FLAGS} ${FOULPLAY_COUNT_FLAG} -fcoverage-mapping -D_GLIBCXX_ASSERTIONS
                                            -fno-sanitize-coverage=trace-cmp,indirect-calls,stack-depth)
endfunction()

function(foulplay_fuzz_program name)
  add_executable(foulplay-fuzz-${name})
  target_link_libraries(foulplay-fuzz-${name} PRIVATE ${ARGN})
  target_link_options(foulplay-fuzz-${name} PRIVATE -fsanitize=fuzzer,address,undefined ${FOULPLAY_COUNT_FLAG})
  add_dependencies(fuzzers foulplay-fuzz-${name})
endfunction()

# foulplay_add_fuzzer(NAME CORE library PROFILE file) builds foulplay-fuzz-NAME, the match fuzzer over a core of yours.
# The library defines foulplay::make_core(), and is compiled with coverage and sanitizers.
function(foulplay_add_fuzzer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "CORE;PROFILE" "")
  if(NOT arg_CORE OR NOT arg_PROFILE)
    message(FATAL_ERROR "usage: foulplay_add_fuzzer(NAME CORE library PROFILE file)")
  endif()
  cmake_path(ABSOLUTE_PATH arg_PROFILE)
  cmake_path(GET arg_PROFILE FILENAME profile_file)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${arg_PROFILE})
  file(READ ${arg_PROFILE} profile_text)
  configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/own_profile.cpp.in ${name}_profile.cpp @ONLY)

  target_include_directories(${arg_CORE} PUBLIC $<TARGET_PROPERTY:foulplay::match_fuzzer,INTERFACE_INCLUDE_DIRECTORIES>)
  target_compile_features(${arg_CORE} PUBLIC cxx_std_20)
  foulplay_instrument_core(${arg_CORE})
  # All of the core, as the linker meets it before the harness that calls make_core().
  foulplay_fuzz_program(${name} foulplay::match_fuzzer "$<LINK_LIBRARY:WHOLE_ARCHIVE,${arg_CORE}>")
  target_sources(foulplay-fuzz-${name} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${name}_profile.cpp)
endfunction()
