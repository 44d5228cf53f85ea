// wasmcl/loader, for webpack and for what takes its loaders, such as Turbopack. Those want a CommonJS module.

interface LoaderContext {
  resourcePath: string;
  getOptions(): object;
  addDependency(path: string): void;
  addMissingDependency(path: string): void;
  emitWarning(warning: Error): void;
}

export default async function loader(this: LoaderContext): Promise<string> {
  const { loadKernels } = await import('./load.js');
  const { code, log, found, missing } = await loadKernels(this.resourcePath, this.getOptions());
  for (const file of found) this.addDependency(file);
  for (const file of missing) this.addMissingDependency(file);
  const problem = Object.assign(new Error(log), { stack: '', hideStack: true });
  if (!code) throw problem;
  if (log) this.emitWarning(problem);
  return code;
}
