# The licences of what is linked into the package, from the very versions used. NOTICE lists them.
set(notices ${BUILT}/licenses)
find_python_package(zig_package ziglang)
install(FILES ${zig_package}/lib/libc/musl/COPYRIGHT DESTINATION ${notices} RENAME musl.txt)
install(FILES ${zig_package}/LICENSE DESTINATION ${notices} RENAME zig.txt)
file(GLOB json_licence ${JSON_PACKAGE}-*.dist-info/licenses/LICENSE)
install(FILES ${json_licence} DESTINATION ${notices} RENAME nlohmann-json.txt)

# SoftFloat's is the comment that opens its header.
file(READ ${SPIKE_ROOT}/include/softfloat/softfloat.h softfloat)
string(REGEX MATCH "This C header file[^=]*" softfloat "${softfloat}")
file(WRITE ${PROJECT_BINARY_DIR}/softfloat.txt "${softfloat}")
install(FILES ${PROJECT_BINARY_DIR}/softfloat.txt DESTINATION ${notices})
