foulplay_module(target_flaws flaws)
foulplay_module(target_engine engine target_flaws)
foulplay_module(target_commands commands target_flaws)
foulplay_module(target_codec codec target_commands target_engine)
foulplay_module(target_ingress ingress target_commands simdjson::simdjson)
foulplay_module(target_match match target_codec target_identity target_ingress Boost::json fmt::fmt)
foulplay_module(target_host host target_match OpenSSL::Crypto Threads::Threads)
foulplay_module(target_tools tools target_match)
# It takes the declarations' headers and links none of the server, so it can call neither a decoder nor the flaw switch.
foulplay_module(target_client client Boost::json)

# The build's name is a library of its own, so that a new one recompiles nothing else.
set(core_folders flaws engine commands codec ingress match)
list(TRANSFORM core_folders APPEND "/*.?pp" OUTPUT_VARIABLE core_patterns)
file(GLOB core_sources CONFIGURE_DEPENDS ${core_patterns})
string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
string(JOIN " " toolchain ${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION} ${CMAKE_SYSTEM_PROCESSOR}
       ${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${build_type}} ${FOULPLAY_SANITIZE})
add_custom_command(
  OUTPUT build.cpp
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=build.cpp -DVERSION=${PROJECT_VERSION} "-DTOOLCHAIN=${toolchain}"
          "-DSOURCES=${core_sources}" -P ${CMAKE_CURRENT_SOURCE_DIR}/identity/name_build.cmake
  DEPENDS ${core_sources} identity/name_build.cmake
  VERBATIM)
add_library(target_identity STATIC build.cpp)

add_executable(foulplay-target host/main.cpp)
target_link_libraries(foulplay-target PRIVATE target_host target_tools CLI11::CLI11)

add_executable(foulplay-target-adapter client/main.cpp)
target_link_libraries(foulplay-target-adapter PRIVATE target_client)
# Whoever builds the target also gets what the profile reference-binary needs.
add_dependencies(foulplay-target foulplay-target-adapter)
