# This folder also builds on its own, against an installed Foulplay:
#   cmake -S . -B build -DCMAKE_CXX_COMPILER=clang++-19 && cmake --build build
cmake_minimum_required(VERSION 3.25)
if(NOT TARGET foulplay::match_fuzzer)
  project(orchard LANGUAGES CXX)
  find_package(foulplay REQUIRED)
endif()

add_library(orchard STATIC orchard.cpp)
target_link_libraries(orchard PRIVATE Boost::json)

foulplay_add_fuzzer(orchard CORE orchard PROFILE orchard.toml)
