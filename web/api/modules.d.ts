// Emscripten's JavaScript for each module. scripts/api.ts tells the bundler where it is.
declare module '#threaded' {
  export default function create(
    options: import('./module.js').ModuleOptions,
  ): Promise<import('./module.js').EmscriptenModule>;
}

declare module '#unthreaded' {
  export { default } from '#threaded';
}
