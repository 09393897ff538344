add_compile_options(-Wall -Wextra -Wshadow -Wconversion -Wno-sign-conversion -Wno-missing-field-initializers -Werror)
include_directories(${PROJECT_SOURCE_DIR})

if(FOULPLAY_TESTING)
  add_compile_definitions(FOULPLAY_ASSERTIONS)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
else()
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${FOULPLAY_BIN_DIR})
endif()

if(FOULPLAY_SANITIZE)
  add_compile_options(-fsanitize=${FOULPLAY_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${FOULPLAY_SANITIZE})
endif()

# A module is one folder: every source in and below it, but for a program's main.cpp and the benchmarks.
function(foulplay_module name folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${folder}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "(^|/)(main\\.cpp$|bench/)")
  list(TRANSFORM sources PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
  add_library(${name} STATIC ${sources})
  target_link_libraries(${name} PUBLIC ${ARGN})
endfunction()
