# The element library, if SST is installed. The target `farside-sst` serves other libraries too.
find_program(SST_CONFIG sst-config NO_CACHE)
if(NOT SST_CONFIG)
  message(STATUS "sst-config is not on PATH: building the embedded engine alone")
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

install(TARGETS farside-sst DESTINATION ${BUILT}/elements)
install(FILES cmake/farside_for_sst.py DESTINATION ${BUILT}/python RENAME farside.py)
install(DIRECTORY components isa network DESTINATION ${BUILT}/include FILES_MATCHING PATTERN *.h)
