# libFuzzer supplies main. See docs/testing.md for the flags that instrument the libraries.
add_executable(fuzz_readers readers_fuzz.cpp)
target_include_directories(fuzz_readers PRIVATE ..)
target_compile_definitions(fuzz_readers PRIVATE BASIN_REPLAY_CLAIMS="${CMAKE_CURRENT_SOURCE_DIR}/replay.claim")
target_link_libraries(fuzz_readers PRIVATE basin_verify)
target_link_options(fuzz_readers PRIVATE -fsanitize=fuzzer)
