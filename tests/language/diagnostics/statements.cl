int falls_off(int n) {
  if (n) return 1;
} // warning: non-void function does not return a value in all control paths

int never_falls_off(int n) {
  if (n) return 1;
  else
    for (;;)
      if (n--) return 2;
}

int bare(void) { return; } // error: non-void function 'bare' should return a value

void jumps(int n, float x) {
  break; // error: 'break' statement not in loop or switch statement
  continue; // error: 'continue' statement not in loop statement
  case 1: n++; // error: 'case' statement not in switch statement
again:
  n++;
again: // error: redefinition of label 'again'
  switch (x) {} // error: statement requires expression of integer type ('float' invalid)
  switch (n) {
  case n: // error: case value is not an integer constant expression
  default:
  default: // error: multiple default labels in one switch
  case -1:
  case 1 - 2: break; // error: duplicate case value '-1'
  }
  return n; // error: void function 'jumps' should not return a value
  goto nowhere; // error: use of undeclared label 'nowhere'
}
