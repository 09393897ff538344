# `cmake --install`, and the .deb.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

install(TARGETS foulplay foulplay-target foulplay-target-adapter foulplay-fuzz-match foulplay-fuzz-envelope
                foulplay-fuzz-frames foulplay-fuzz-readers foulplay-fuzz-binary)
install(DIRECTORY harness/profiles DESTINATION ${CMAKE_INSTALL_DATADIR}/foulplay)
install(DIRECTORY harness/adapter/node/ DESTINATION ${CMAKE_INSTALL_DATADIR}/foulplay/foulplay-adapter)
install(FILES reports/report.schema.json DESTINATION ${CMAKE_INSTALL_DATADIR}/foulplay)
install(DIRECTORY docs/ DESTINATION ${CMAKE_INSTALL_DOCDIR} FILES_MATCHING PATTERN *.md PATTERN *.yml)
install(FILES docs/foulplay.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES harness/cli/completion.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME foulplay)

# What foulplay_add_fuzzer needs. 
set(fuzzer_libraries fuzz_match_target fuzz_arena fuzz_campaign harness_campaign harness_codec harness_generate
                     harness_model harness_oracle harness_play harness_process harness_profile harness_rules harness_session
                     harness_state harness_transport harness_trial)
set_property(TARGET fuzz_match_target PROPERTY EXPORT_NAME match_fuzzer)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/foulplay)
install(TARGETS ${fuzzer_libraries} EXPORT foulplay-targets ARCHIVE DESTINATION ${CMAKE_INSTALL_LIBDIR}/foulplay
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/foulplay)
set(header_folder ${CMAKE_INSTALL_INCLUDEDIR}/foulplay/harness)
install(FILES harness/transport/core.hpp harness/transport/http.hpp DESTINATION ${header_folder}/transport)
install(FILES harness/drive/core.hpp DESTINATION ${header_folder}/drive)
install(FILES harness/wire/http.hpp DESTINATION ${header_folder}/wire)
install(EXPORT foulplay-targets NAMESPACE foulplay:: DESTINATION ${package_folder})
write_basic_package_version_file(foulplay-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/foulplay-config.cmake cmake/add_fuzzer.cmake cmake/own_profile.cpp.in ${PROJECT_BINARY_DIR}/foulplay-config-version.cmake
        DESTINATION ${package_folder})

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_SOURCE_DIR}/build)
set(CPACK_PACKAGE_CONTACT "The Foulplay project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "security review, fuzzer and load tester for multiplayer WebSocket servers")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "One profile of a server drives all three, and oracles call what it let through.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "llvm-19")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS
    "clang-19, libclang-rt-19-dev, libboost-json${Boost_VERSION_MAJOR}.${Boost_VERSION_MINOR}-dev, libboost-url${Boost_VERSION_MAJOR}.${Boost_VERSION_MINOR}-dev, libfmt-dev, libsimdjson-dev, libssl-dev, libtomlplusplus-dev, libmpack-dev, zlib1g-dev")
include(CPack)
