# foulplay_embed(TARGET library FUNCTION name FOLDER folder) defines `std::string_view foulplay::name(std::string_view
# file)`, which gives the text of a file under the folder, so that the programs need no files beside them.
function(foulplay_embed)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "TARGET;FUNCTION;FOLDER" "")
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/${arg_FOLDER} ${arg_FOLDER}/*)
  set(body "")
  foreach(file IN LISTS files)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${arg_FOLDER}/${file})
    file(READ ${arg_FOLDER}/${file} text)
    string(APPEND body "  if (file == \"${file}\") return R\"embedded(${text})embedded\";\n")
  endforeach()
  configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/embedded.cpp.in ${arg_FUNCTION}.cpp @ONLY)
  target_sources(${arg_TARGET} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${arg_FUNCTION}.cpp)
endfunction()
