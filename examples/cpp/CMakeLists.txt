# For wasmcl:  cmake -B build --toolchain "$(npx wasmcl cmake-toolchain)" && cmake --build build && node build/primes.js
# Natively:    cmake -B build && cmake --build build && build/primes
cmake_minimum_required(VERSION 3.21)
project(primes CXX)

find_package(OpenCL REQUIRED)

add_executable(primes primes.cpp)
target_compile_features(primes PRIVATE cxx_std_17)
target_link_libraries(primes PRIVATE OpenCL::OpenCL)
