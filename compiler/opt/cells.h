/* Cuts the private variables that are only ever accessed at constant offsets into cells, each of which can be one SSA
 * value. All of it is in the scratch arena. */
#ifndef WCL_OPT_CELLS_H
#define WCL_OPT_CELLS_H

#include "compiler/ir/builder.h"

/* Larger variables stay in memory. */
enum { CELLS_MAX_VARIABLE_SIZE = 1024 };

typedef struct Cell {
  const IrVariable *variable;
  uint32_t offset;
  IrType type;
} Cell;

/* A load or store, and the consecutive cells that it touches. */
typedef struct CellAccess {
  IrValue *instruction;
  uint32_t variable, offset, first_cell, cell_count;
} CellAccess;

typedef struct Cells {
  LIST(Cell) cells;
  /* By the id of a load or store; NULL for one that stays. */
  CellAccess **accesses;
} Cells;

/* Turns the copies from and to such variables into loads and stores, and renumbers the function. */
Cells cells_find(IrFunction *function);

/* `values` are the present contents of the access's cells. */
IrValue *cells_load(IrBuilder *b, const Cells *cells, const CellAccess *access, IrValue *const *values);
void cells_store(IrBuilder *b, const Cells *cells, const CellAccess *access, IrValue **values);
/* Whether a store leaves part of a cell as it was. */
bool cells_keep_old_bytes(const Cells *cells, const CellAccess *access);

#endif
