# The element library. Its sources are always installed, for `farside element` to compile against
# an SST that comes later. The target `farside-sst` serves other libraries too.
install(FILES cmake/farside_for_sst.py DESTINATION ${BUILT}/python RENAME farside.py)
install(DIRECTORY components isa network DESTINATION ${BUILT}/include
        FILES_MATCHING PATTERN *.h REGEX "/components/sst/[^/]*\\.cc$")

find_program(SST_CONFIG sst-config NO_CACHE NO_DEFAULT_PATH PATHS ENV PATH)
if(SST_CONFIG)
  execute_process(
    COMMAND ${Python_EXECUTABLE} ${PROJECT_SOURCE_DIR}/sst-configs/farside/sst_site.py ${SST_CONFIG}
    OUTPUT_VARIABLE sst_site COMMAND_ERROR_IS_FATAL ANY)
endif()
if(NOT sst_site)
  message(STATUS "SST 16 with memHierarchy is not on PATH: building the embedded engine alone")
  return()
endif()

list(POP_FRONT sst_site sst_identity sst_element_headers sst_element_libraries)

execute_process(COMMAND ${SST_CONFIG} --ELEMENT_CXXFLAGS OUTPUT_VARIABLE sst_flags
                COMMAND_ERROR_IS_FATAL ANY)
separate_arguments(sst_flags UNIX_COMMAND "${sst_flags}")
list(FILTER sst_flags INCLUDE REGEX "^-[ID]")
list(TRANSFORM sst_flags REPLACE "^-I" "-isystem")

file(GLOB element_sources CONFIGURE_DEPENDS components/sst/*.cc)
add_library(farside-sst SHARED ${element_sources})
target_compile_options(farside-sst PUBLIC ${sst_flags})
target_link_libraries(farside-sst PUBLIC farside-models)
# farside.Dram derives from memHierarchy's classes.
target_include_directories(farside-sst SYSTEM PRIVATE ${sst_element_headers})
target_link_directories(farside-sst PRIVATE ${sst_element_libraries})
target_link_libraries(farside-sst PRIVATE memHierarchy)
# Every file that includes SST's headers pays many seconds for their templates, so build them as one.
set_target_properties(farside-sst PROPERTIES OUTPUT_NAME farside UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0
                                             INSTALL_RPATH "$ORIGIN/..;${sst_element_libraries}")

# sst-configs/farside/element.py offers this library to that SST alone.
file(WRITE ${PROJECT_BINARY_DIR}/sst-identity ${sst_identity})
install(TARGETS farside-sst DESTINATION ${BUILT}/elements)
install(FILES ${PROJECT_BINARY_DIR}/sst-identity DESTINATION ${BUILT}/elements)
