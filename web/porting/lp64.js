// An Emscripten library that comes after the glue, and has it take pointers and sizes as numbers under either ABI.
// Emscripten converts each argument that a signature calls a pointer, which leaves a number as it is. That takes time,
// so glue that every launch calls has a signature of its own.
for (const [name, glue] of Object.entries(LibraryManager.library)) {
  if (!name.startsWith('wcl_') || typeof glue !== 'function' || !glue.length) continue;
  LibraryManager.library[`${name}__sig`] ??= `i${'p'.repeat(glue.length)}`;
}
