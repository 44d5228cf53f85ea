/* Each error is reported once, and the parser finds its feet again. */
struct unfinished {
  int a // error: expected ';' at end of declaration list
  int b;
};

int first(int n) {
  int a = n // error: expected ';' at end of declaration
  a += (n + 1; // error: expected ')'
  a = n * ; // error: expected expression
  for (int i = 0; i < n i++) { // error: expected ';'
    a++;
  }
  if (a n) { // error: expected ')'
    a++;
  } else {
    a--;
  }
  int b[2] = {1 2}; // error: expected '}'
  int local = 1; // error: expected identifier
  return a // error: expected ';' after return statement
}

int second(int a b) { // error: expected ')'
  return a;
}

} // error: extraneous closing brace ('}')

int third(int n) {
  return first(n) + later; // error: use of undeclared identifier 'later'
}
