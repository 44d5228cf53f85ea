import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

export default defineConfig(
  { ignores: ['build', 'dist'] },
  js.configs.recommended,
  {
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
    rules: { eqeqeq: 'error', 'prefer-const': 'error' },
  },
  {
    files: ['**/*.ts'],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { project: ['tsconfig.json', 'tsconfig.glue.json'] } },
  },
  {
    // Emscripten links these into its module, whose names they use. tsc checks those of the runtime and the devices.
    files: ['{runtime,devices}/**/*.js', 'web/{bridge,porting}/**/*.js'],
    languageOptions: { sourceType: 'script' },
    rules: {
      'no-undef': 'off',
      'no-redeclare': 'off',
      'no-global-assign': 'off',
      'no-restricted-syntax': [
        'error',
        {
          selector: 'VariableDeclarator > .id :matches(AssignmentPattern, RestElement)',
          message: "Emscripten's optimizer cannot read a default or a rest in a declaration, and fails the link.",
        },
      ],
      'no-unused-vars': ['error', { argsIgnorePattern: '^_' }],
    },
  },
);
