include(CMakeFindDependencyMacro)
find_dependency(Boost 1.81 COMPONENTS json url)
foreach(package fmt OpenSSL simdjson Threads tomlplusplus ZLIB)
  find_dependency(${package})
endforeach()

include(${CMAKE_CURRENT_LIST_DIR}/foulplay-targets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/add_fuzzer.cmake)
