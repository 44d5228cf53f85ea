export interface PluginOptions {
  /** Build options, such as `'-D N=16'`: for all files, or for each by its path. Those of `cl.build` come after them. */
  options?: string | ((path: string) => string | undefined);
  /** More folders to search for included files, from the working folder. */
  include?: string[];
  /** `false` writes no NAME.cl.d.ts beside each file. */
  types?: boolean;
}
