# The element library. Its sources are always installed, for `farside element` to compile against
# an SST that comes later. The target `farside-sst` serves other libraries too.
install(FILES cmake/farside_for_sst.py DESTINATION ${BUILT}/python RENAME farside.py)
install(DIRECTORY components isa network DESTINATION ${BUILT}/include
        FILES_MATCHING PATTERN *.h REGEX "/components/sst/[^/]*\\.cc$")

find_program(SST_CONFIG sst-config NO_CACHE NO_DEFAULT_PATH PATHS ENV PATH)
if(SST_CONFIG)
  execute_process(
    COMMAND ${Python_EXECUTABLE} ${PROJECT_SOURCE_DIR}/sst-configs/farside/sst_site.py ${SST_CONFIG}
    OUTPUT_VARIABLE sst_identity COMMAND_ERROR_IS_FATAL ANY)
endif()
if(NOT sst_identity)
  message(STATUS "SST 16 is not on PATH: building the embedded engine alone")
  return()
endif()

execute_process(COMMAND ${SST_CONFIG} --ELEMENT_CXXFLAGS OUTPUT_VARIABLE sst_flags
                COMMAND_ERROR_IS_FATAL ANY)
separate_arguments(sst_flags UNIX_COMMAND "${sst_flags}")
list(FILTER sst_flags INCLUDE REGEX "^-[ID]")
list(TRANSFORM sst_flags REPLACE "^-I" "-isystem")

file(GLOB element_sources CONFIGURE_DEPENDS components/sst/*.cc)
add_library(farside-sst SHARED ${element_sources})
target_compile_options(farside-sst PUBLIC ${sst_flags})
target_link_libraries(farside-sst PUBLIC farside-models)
# Every file that includes SST's headers pays many seconds for their templates, so build them as one.
set_target_properties(farside-sst PROPERTIES OUTPUT_NAME farside INSTALL_RPATH "$ORIGIN/.."
                                             UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

# sst-configs/farside/element.py offers this library to that SST alone.
file(WRITE ${PROJECT_BINARY_DIR}/sst-identity ${sst_identity})
install(TARGETS farside-sst DESTINATION ${BUILT}/elements)
install(FILES ${PROJECT_BINARY_DIR}/sst-identity DESTINATION ${BUILT}/elements)
