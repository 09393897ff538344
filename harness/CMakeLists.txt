foulplay_module(harness_model model Boost::json Boost::url fmt::fmt simdjson::simdjson Threads::Threads)

function(foulplay_harness_module name folder)
  foulplay_module(${name} ${folder} harness_model ${ARGN})
endfunction()

foulplay_harness_module(harness_profile profile tomlplusplus::tomlplusplus)
foulplay_harness_module(harness_process process)
foulplay_harness_module(harness_transport transport OpenSSL::SSL ZLIB::ZLIB)
foulplay_harness_module(harness_trial trial harness_transport)
foulplay_harness_module(harness_codec codec mpack)
foulplay_harness_module(harness_state state)
foulplay_harness_module(harness_adapter adapter harness_process)
foulplay_harness_module(harness_protobuf protobuf protobuf::libprotobuf)
foulplay_harness_module(harness_session session harness_codec harness_state)
foulplay_harness_module(harness_generate generate harness_trial)
foulplay_harness_module(harness_play play harness_session harness_trial)
foulplay_harness_module(harness_oracle oracle)
# Nothing refers to a rule's file, which registers itself, so the linker has to be told to keep it.
add_library(harness_rules INTERFACE)
target_link_libraries(harness_rules INTERFACE "$<LINK_LIBRARY:WHOLE_ARCHIVE,$<TARGET_NAME:harness_oracle>>")
foulplay_harness_module(harness_campaign campaign harness_generate harness_play harness_process harness_rules)
foulplay_harness_module(harness_draft draft)

foulplay_harness_module(harness_cli cli harness_adapter harness_protobuf harness_campaign harness_draft harness_profile fuzz_campaign load reports)

add_executable(foulplay cli/main.cpp)
target_link_libraries(foulplay PRIVATE harness_cli CLI11::CLI11)

target_compile_definitions(harness_model PUBLIC FOULPLAY_VERSION="${PROJECT_VERSION}")
foulplay_embed(TARGET harness_profile FUNCTION shipped_profile_text FOLDER profiles)
foulplay_embed(TARGET harness_adapter FUNCTION node_package_text FOLDER adapter/node)
