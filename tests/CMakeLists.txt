# The target `tests`: the unit tests, and the element library that a test loads as a stranger's.
find_package(GTest REQUIRED)

file(GLOB_RECURSE unit_sources CONFIGURE_DEPENDS unit/*.cc)
add_executable(unit-tests ${unit_sources})
target_compile_options(unit-tests PRIVATE -O0)
target_link_libraries(unit-tests PRIVATE farside-models GTest::gtest_main)
add_custom_target(tests DEPENDS unit-tests)

# Measures the builtin network alone; docs/networks.md has its figures.
add_executable(hop-cost network/hop_cost.cc)
target_link_libraries(hop-cost PRIVATE farside-models)

if(TARGET farside-sst)
  add_library(stranger MODULE plugin/direct_mapped_nlb.cc)
  target_compile_options(stranger PRIVATE -O0)
  target_link_libraries(stranger PRIVATE farside-sst)
  # It must use the installed libraries that `sst` has loaded, not the build's copies.
  set_target_properties(stranger PROPERTIES SKIP_BUILD_RPATH ON)
  add_dependencies(tests stranger)
endif()
