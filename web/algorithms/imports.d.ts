// scripts/api.ts bundles these as their text.
declare module '*.h' {
  const text: string;
  export default text;
}
