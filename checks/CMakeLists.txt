# What users run. Every source outside the folders named here belongs to basin_checks.
find_package(nlohmann_json REQUIRED CONFIG)
find_package(CLI11 REQUIRED CONFIG)

basin_layer(common common PUBLIC basin_kernel basin_language
            PRIVATE Boost::headers TBB::tbb nlohmann_json::nlohmann_json)
# Replay must not depend on the search.
basin_layer(verify verify PUBLIC basin_common)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
list(FILTER sources EXCLUDE REGEX "^(common|verify|cli|report|python)/")

# The program carries the text of each family.
file(GLOB families CONFIGURE_DEPENDS families/*.claim)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${families})
set(family_table "")
foreach(family IN LISTS families)
  cmake_path(GET family STEM name)
  file(READ ${family} text)
  string(APPEND family_table "{\"${name}\", R\"claim(${text})claim\"},\n")
endforeach()
configure_file(families/table.cpp.in families.cpp @ONLY)
list(APPEND sources ${CMAKE_CURRENT_BINARY_DIR}/families.cpp)
basin_library(checks "${sources}" PUBLIC basin_verify basin_search PRIVATE TBB::tbb)

add_library(basin::basin ALIAS basin_checks)

basin_layer(report report PUBLIC basin_checks)
set_source_files_properties(report/page.cpp PROPERTIES COMPILE_DEFINITIONS BASIN_VERSION="${PROJECT_VERSION}")

# Objects, not an archive: nothing refers to the file of a command.
file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} cli/*.cpp)
set(program_sources cli/parse.cpp cli/process.cpp)
list(REMOVE_ITEM sources cli/main.cpp ${program_sources})
add_library(basin_commands OBJECT ${sources})
target_link_libraries(basin_commands PUBLIC basin_report fmt::fmt)

add_library(basin_program OBJECT ${program_sources})
target_link_libraries(basin_program PRIVATE basin_commands CLI11::CLI11)
target_compile_definitions(basin_program PRIVATE BASIN_VERSION="${PROJECT_VERSION}")

add_executable(basin cli/main.cpp)
target_link_libraries(basin PRIVATE basin_program basin_commands)
# Only Highway's headers are used, and loading its library would double the time to start.
target_link_options(basin PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--as-needed>)
# Both take long to optimise, and run for microseconds.
set_source_files_properties(cli/parse.cpp common/json.cpp PROPERTIES COMPILE_OPTIONS -O1)

if(BASIN_BUILD_PYTHON)
  add_subdirectory(python)
endif()
