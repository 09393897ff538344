foulplay_module(harness_model model Boost::json Boost::url fmt::fmt simdjson::simdjson Threads::Threads)

function(foulplay_harness_module name folder)
  foulplay_module(${name} ${folder} harness_model ${ARGN})
endfunction()

foulplay_harness_module(harness_profile profile tomlplusplus::tomlplusplus)
foulplay_harness_module(harness_wire wire simdjson::simdjson nlohmann_json::nlohmann_json OpenSSL::SSL)
foulplay_harness_module(harness_oracle oracle)
foulplay_harness_module(harness_probe probe)
foulplay_harness_module(harness_drive drive harness_wire harness_oracle Threads::Threads)

foulplay_harness_module(harness_bare bare harness_drive harness_probe)
foulplay_harness_module(harness_draft draft)

foulplay_harness_module(harness_cli cli harness_bare harness_draft harness_drive harness_probe harness_profile fuzz_campaign load reports)

add_executable(foulplay cli/main.cpp)
target_link_libraries(foulplay PRIVATE harness_cli CLI11::CLI11)

target_compile_definitions(harness_model PUBLIC FOULPLAY_VERSION="${PROJECT_VERSION}")
foulplay_embed(TARGET harness_profile FUNCTION shipped_profile_text FOLDER profiles)
