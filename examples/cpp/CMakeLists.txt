# Builds on its own against an installed basin, or as part of basin's tests.
cmake_minimum_required(VERSION 3.22)
project(step_sizes LANGUAGES CXX)

if(NOT TARGET basin::basin)
  find_package(basin REQUIRED)
endif()

add_executable(step_sizes step_sizes.cpp)
target_link_libraries(step_sizes PRIVATE basin::basin)
