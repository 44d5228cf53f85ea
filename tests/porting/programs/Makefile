# For an emcc of one's own. Run it from an empty folder, with VPATH set to this one.
process.js: process.o
	$(CC) $^ $(shell $(WASMCL) libs) -lOpenCL -o $@

process.o: process.c
	$(CC) $(shell $(WASMCL) cflags) -c $<
