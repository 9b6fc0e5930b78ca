find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m pybind11 --cmakedir
                OUTPUT_VARIABLE pybind11_folder OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
find_package(pybind11 2.10 REQUIRED CONFIG HINTS ${pybind11_folder})

pybind11_add_module(basin_python NO_EXTRAS module.cpp)
set_target_properties(basin_python PROPERTIES OUTPUT_NAME _core)
target_link_libraries(basin_python PRIVATE basin_commands)
target_compile_definitions(basin_python PRIVATE BASIN_VERSION="${PROJECT_VERSION}")

# Only on request, as in `cmake --install build --component python --prefix FOLDER`, or by pip.
install(TARGETS basin_python DESTINATION basin COMPONENT python EXCLUDE_FROM_ALL)
install(DIRECTORY basin DESTINATION . COMPONENT python EXCLUDE_FROM_ALL PATTERN __pycache__ EXCLUDE)
if(SKBUILD)
  install(TARGETS basin DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT python EXCLUDE_FROM_ALL)
endif()
