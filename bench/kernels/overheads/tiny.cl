kernel void increment(global int *counters) { counters[get_global_id(0)]++; }
