# As for a native build: it names gcc, and has flags and folders that mean nothing here.
app: linux.c
	gcc -g -O3 -march=native -fopenmp -I /usr/include -I/opt/absent/include $< -o $@ \
	  -L/usr/lib64 -Wl,-rpath,/opt/absent/lib -l OpenCL -lgomp -ldl -lrt -lm
