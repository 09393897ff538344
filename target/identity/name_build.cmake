# Writes OUTPUT, which defines engine_build() from VERSION, TOOLCHAIN and the files in the list SOURCES.
set(digests "${TOOLCHAIN}")
foreach(source IN LISTS SOURCES)
  file(SHA256 ${source} digest)
  string(APPEND digests " ${digest}")
endforeach()
string(SHA256 whole "${digests}")
string(SUBSTRING ${whole} 0 12 short)
file(WRITE ${OUTPUT} "#include \"target/identity/build.hpp\"\n\n"
                     "std::string_view target::engine_build() { return \"${VERSION}+${short}\"; }\n")
