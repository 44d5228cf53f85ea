// Counts the primes below a limit, with Khronos's C++ bindings. Usage: primes [LIMIT]
#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_TARGET_OPENCL_VERSION 300
#include <CL/opencl.hpp>
#include <iostream>
#include <numeric>
#include <string>
#include <vector>

namespace {

constexpr cl_uint groupSize = 64;

// Each work-item tests one number, and each work-group adds up its findings in local memory.
const char *const source = R"(
bool is_prime(uint n) {
  for (uint divisor = 2; divisor * divisor <= n; divisor++)
    if (n % divisor == 0) return false;
  return n >= 2;
}

kernel void count_primes(uint limit, global uint *counts, local uint *sums) {
  uint n = get_global_id(0), me = get_local_id(0);
  sums[me] = n < limit && is_prime(n);
  for (uint stride = get_local_size(0) / 2; stride > 0; stride /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (me < stride) sums[me] += sums[me + stride];
  }
  if (me == 0) counts[get_group_id(0)] = sums[0];
})";

cl_uint countPrimes(cl_uint limit) {
  const cl::Program program(source);
  program.build();
  cl::KernelFunctor<cl_uint, cl::Buffer, cl::LocalSpaceArg> kernel(program, "count_primes");
  std::vector<cl_uint> counts(limit / groupSize + 1);
  const cl::Buffer buffer(CL_MEM_WRITE_ONLY, counts.size() * sizeof(cl_uint));
  const cl::EnqueueArgs range(cl::NDRange(counts.size() * groupSize), cl::NDRange(groupSize));
  kernel(range, limit, buffer, cl::Local(groupSize * sizeof(cl_uint)));
  cl::copy(buffer, counts.begin(), counts.end());
  return std::accumulate(counts.begin(), counts.end(), 0U);
}

} // namespace

int main(int argc, char **argv) {
  try {
    const auto limit = static_cast<cl_uint>(argc > 1 ? std::stoul(argv[1]) : 100000);
    std::cout << "Device: " << cl::Device::getDefault().getInfo<CL_DEVICE_NAME>() << '\n';
    const cl_uint count = countPrimes(limit);
    std::cout << "There are " << count << " primes below " << limit << ".\n";
    return 0;
  } catch (const cl::BuildError &error) {
    for (const auto &[device, log] : error.getBuildLog()) std::cerr << log;
  } catch (const cl::Error &error) {
    std::cerr << error.what() << " failed with OpenCL error " << error.err() << '\n';
  } catch (const std::logic_error &) {
    std::cerr << "The limit has to be a whole number.\n";
  }
  return 1;
}
