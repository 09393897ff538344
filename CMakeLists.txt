cmake_minimum_required(VERSION 3.25)
project(foulplay VERSION 0.1.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
# Each module is one unit, so that the libraries' headers are compiled once for it.
set(CMAKE_UNITY_BUILD ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
set(FOULPLAY_SANITIZE "" CACHE STRING "The value of -fsanitize")
option(FOULPLAY_TESTING "A build for the tests: with assertions, and with no fuzzers or package")
set(FOULPLAY_BIN_DIR "${PROJECT_BINARY_DIR}/bin" CACHE PATH "Where the programs go")

find_package(Boost 1.81 REQUIRED COMPONENTS json url)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_library(MPACK_LIBRARY mpack REQUIRED)
find_package(OpenSSL REQUIRED)
find_package(Protobuf REQUIRED)
find_package(pugixml REQUIRED)
find_package(simdjson REQUIRED)
find_package(Threads REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(ZLIB REQUIRED)

# Ubuntu 24.04's has templates that nothing uses and that clang 19 refuses.
if(simdjson_VERSION MATCHES "^3\\.6\\.")
  add_compile_options(-fdelayed-template-parsing -Wno-delayed-template-parsing-in-cxx20)
endif()

include(cmake/embed.cmake)
include(cmake/modules.cmake)

add_subdirectory(target)
add_subdirectory(harness)
add_subdirectory(load)
add_subdirectory(reports)
add_subdirectory(fuzz)

# Under the sanitizers, optimising these would take longer than it saves the tests.
if(FOULPLAY_SANITIZE)
  foreach(target target_host foulplay-target foulplay harness_cli harness_adapter harness_protobuf harness_campaign harness_draft harness_exhibit harness_record harness_profile harness_trial fuzz_campaign load reports)
    target_compile_options(${target} PRIVATE -O0)
  endforeach()
endif()

if(FOULPLAY_TESTING)
  enable_testing()
  add_subdirectory(tests)
else()
  include(cmake/package.cmake)
endif()
