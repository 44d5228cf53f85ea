/* The reserved words. */
#include <string.h>

#include "compiler/front/parser/parser.h"

/* The spellings of each Keyword, in their order. */
static const char spellings[] =
    "void,bool _Bool,char,int,half,float,double,short,long,signed __signed __signed__,unsigned,struct,union,enum,"
    "typeof __typeof __typeof__,__auto_type,const __const __const__,volatile __volatile __volatile__,"
    "restrict __restrict __restrict__,private __private,global __global,constant __constant,local __local,"
    "generic __generic,read_only __read_only,write_only __write_only,read_write __read_write,"
    "__attribute __attribute__,typedef,extern,static,auto register,inline __inline __inline__,_Noreturn,"
    "kernel __kernel,_Alignas,_Static_assert,__extension__,__asm __asm__,if,else,switch,case,default,for,while,do,"
    "goto,break,continue,return,sizeof,_Alignof __alignof __alignof__,vec_step,true,false,"
    "__func__ __FUNCTION__ __PRETTY_FUNCTION__,_Generic,__builtin_offsetof,__builtin_types_compatible_p,"
    "__builtin_choose_expr,__builtin_astype,__builtin_convertvector,__ir";

void keywords_install(Front *f) {
  uint32_t keyword = KEYWORD_VOID;
  for (const char *word = spellings; *word; word += *word != 0) {
    size_t length = strcspn(word, " ,");
    bool is_reserved = keyword == KEYWORD_IR ? f->is_library : keyword != KEYWORD_GENERIC || f->version >= 200;
    sources_name(f->sources, word, length)->keyword = is_reserved ? keyword : KEYWORD_NONE;
    word += length;
    keyword += *word == ',';
  }
}
