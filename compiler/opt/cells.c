#include "compiler/opt/cells.h"

#include <stdlib.h>

#include "compiler/analysis/addresses.h"
#include "compiler/opt/opt.h"

/* Where a pointer points: `variable` is NULL when that is not a known place in a private variable. */
typedef struct Place {
  const IrVariable *variable;
  uint32_t offset;
} Place;

typedef struct Finder {
  IrFunction *function;
  /* By id. */
  Place *places;
  /* By variable. `types` has, for each byte, the type of an access that starts there. */
  bool *stays;
  IrType **types;
  IrValueList copies;
  LIST(CellAccess) accesses;
} Finder;

static uint32_t bytes_through(const IrValue *user, uint32_t operand) {
  if (user->op == IR_LOAD || (user->op == IR_STORE && operand == 0)) return ir_size(accessed_type(user));
  return user->op == IR_COPY || user->op == IR_ZERO ? user->immediate : UINT32_MAX;
}

static void find_places(Finder *f) {
  IrFunction *function = f->function;
  ir_renumber(function);
  f->places = SCRATCH_ARRAY(function->module->c, Place, function->value_count);
  f->copies.count = f->accesses.count = 0;
  for (uint32_t i = 0; i < function->leaves.count; i++) {
    const IrValue *leaf = function->leaves.items[i];
    if (leaf->op == IR_ADDRESS && leaf->variable->space == IR_PRIVATE) f->places[leaf->id].variable = leaf->variable;
  }
  IR_WALK(value, function) {
    if (value->op == IR_COPY || value->op == IR_ZERO) SCRATCH_PUSH(function->module->c, f->copies, value);
    for (uint32_t i = 0; i < value->operand_count; i++) {
      Place place = f->places[value->operands[i]->id];
      if (!place.variable) continue;
      if (value->op == IR_POINTER_CAST || (value->op == IR_OFFSET && ir_is_constant(value->operands[1]))) {
        if (value->op == IR_OFFSET) place.offset += (uint32_t)value->operands[1]->bits * value->immediate;
        f->places[value->id] = place;
      } else if (place.variable->size > CELLS_MAX_VARIABLE_SIZE ||
                 (uint64_t)place.offset + bytes_through(value, i) > place.variable->size) {
        f->stays[place.variable->index] = true;
      } else if (value->op == IR_LOAD || value->op == IR_STORE) {
        SCRATCH_PUSH(function->module->c, f->accesses, (CellAccess){value, place.variable->index, place.offset, 0, 0});
      }
    }
  }
}

/* The types from where the copy's operand points on; NULL when its variable stays in memory. */
static IrType *types_at(const Finder *f, const IrValue *copy, uint32_t operand) {
  Place place = operand < copy->operand_count ? f->places[copy->operands[operand]->id] : (Place){0};
  if (!place.variable || f->stays[place.variable->index]) return NULL;
  IrType **types = &f->types[place.variable->index];
  if (!*types) *types = SCRATCH_ARRAY(f->function->module->c, IrType, place.variable->size + 1);
  return *types + place.offset;
}

static void share_types(const Finder *f, const IrValue *copy) {
  IrType *to = types_at(f, copy, 0);
  IrType *from = types_at(f, copy, 1);
  for (uint32_t i = 0; to && from && i < copy->immediate; i++) {
    if (to[i].kind == IR_VOID) to[i] = from[i];
    if (from[i].kind == IR_VOID) from[i] = to[i];
  }
}

/* Bytes that nothing else accesses move as the widest integer that fits between the others. */
static IrType piece_at(const IrType *types, uint32_t offset, uint32_t end) {
  if (types[offset].kind != IR_VOID && offset + ir_size(types[offset]) <= end) return types[offset];
  uint32_t room = 1;
  while (room < 4 && offset + room < end && types[offset + room].kind == IR_VOID) room++;
  return ir_type(room == 4 && offset % 4 == 0 ? IR_I32 : room >= 2 && offset % 2 == 0 ? IR_I16 : IR_I8, 1);
}

static bool split_copy(const Finder *f, IrValue *copy) {
  const IrType *types = types_at(f, copy, 0) ? types_at(f, copy, 0) : types_at(f, copy, 1);
  if (!types) return false;
  IrBuilder b = ir_builder_before(f->function, copy);
  for (uint32_t offset = 0; offset < copy->immediate;) {
    IrType type = piece_at(types, offset, copy->immediate);
    uint32_t align = (copy->align | offset) & -(copy->align | offset);
    IrValue *piece = copy->op == IR_ZERO ? ir_constant(&b, type, 0)
                                         : ir_load(&b, type, ir_offset_bytes(&b, copy->operands[1], offset), align);
    ir_store(&b, ir_offset_bytes(&b, copy->operands[0], offset), piece, align);
    offset += ir_size(type);
  }
  ir_remove(copy);
  return true;
}

static bool split_copies(const Finder *f) {
  for (uint32_t i = 0; i < f->accesses.count && f->copies.count; i++) {
    const IrValue *access = f->accesses.items[i].instruction;
    IrType *type = types_at(f, access, 0);
    if (type && ir_size(accessed_type(access)) > ir_size(*type)) *type = accessed_type(access);
  }
  for (uint32_t i = 0; i < f->copies.count; i++) share_types(f, f->copies.items[i]);
  for (uint32_t i = f->copies.count; i--;) share_types(f, f->copies.items[i]);
  bool changed = false;
  for (uint32_t i = 0; i < f->copies.count; i++) changed |= split_copy(f, f->copies.items[i]);
  return changed;
}

static int compare_accesses(const void *left, const void *right) {
  const CellAccess *a = left;
  const CellAccess *b = right;
  if (a->variable != b->variable) return a->variable < b->variable ? -1 : 1;
  if (a->offset != b->offset) return a->offset < b->offset ? -1 : 1;
  return a->instruction->id < b->instruction->id ? -1 : a->instruction->id > b->instruction->id;
}

static IrType integer_of(uint32_t bytes) { return ir_type(IR_I8 + (uint32_t)__builtin_ctz(bytes), 1); }
static uint32_t lane_size(IrType type) { return ir_lane_bits(type) / 8; }

/* The type of the cells under a run of overlapping accesses. A lane is whole cells, or lies within one. */
static IrType cell_type(const CellAccess *run, uint32_t count) {
  IrType first = accessed_type(run->instruction);
  bool same_access = true;
  bool same_lanes = true;
  uint32_t widest = 1;
  for (uint32_t i = 0; i < count; i++) {
    IrType type = accessed_type(run[i].instruction);
    if ((run[i].offset - run->offset) % lane_size(type)) return integer_of(1);
    same_access &= run[i].offset == run->offset && ir_same_type(type, first);
    same_lanes &= ir_same_type(ir_lane_type(type), ir_lane_type(first));
    if (lane_size(type) > widest) widest = lane_size(type);
  }
  return same_access ? first : same_lanes ? ir_lane_type(first) : integer_of(widest < 4 ? widest : 4);
}

static void cut_run(const Finder *f, Cells *cells, CellAccess *run, uint32_t count, uint32_t end) {
  IrType type = cell_type(run, count);
  uint32_t size = ir_size(type);
  for (uint32_t i = 0; i < count; i++) {
    uint32_t from = run[i].offset - run->offset;
    run[i].first_cell = cells->cells.count + from / size;
    run[i].cell_count = (from + ir_size(accessed_type(run[i].instruction)) - 1) / size - from / size + 1;
    cells->accesses[run[i].instruction->id] = &run[i];
  }
  for (uint32_t offset = run->offset; offset < end; offset += size)
    SCRATCH_PUSH(f->function->module->c, cells->cells,
                 (Cell){f->function->variables.items[run->variable], offset, type});
}

Cells cells_find(IrFunction *function) {
  Compilation *c = function->module->c;
  Finder f = {.function = function,
              .stays = SCRATCH_ARRAY(c, bool, function->variables.count),
              .types = SCRATCH_ARRAY(c, IrType *, function->variables.count)};
  find_places(&f);
  if (split_copies(&f)) find_places(&f);
  Cells cells = {.accesses = SCRATCH_ARRAY(c, CellAccess *, function->value_count)};
  CellAccess *accesses = f.accesses.items;
  if (accesses) qsort(accesses, f.accesses.count, sizeof *accesses, compare_accesses);
  for (uint32_t first = 0, next = 0; first < f.accesses.count; first = next) {
    uint32_t end = accesses[first].offset + 1;
    for (;
         next < f.accesses.count && accesses[next].variable == accesses[first].variable && accesses[next].offset < end;
         next++) {
      uint32_t reach = accesses[next].offset + ir_size(accessed_type(accesses[next].instruction));
      if (reach > end) end = reach;
    }
    if (!f.stays[accesses[first].variable]) cut_run(&f, &cells, &accesses[first], next - first, end);
  }
  return cells;
}

/* Between scalars of one size. */
static IrValue *reinterpret(IrBuilder *b, IrValue *value, IrType type) {
  if (ir_same_type(value->type, type)) return value;
  if (value->type.kind == IR_POINTER) value = ir_convert(b, IR_POINTER_TO_INT, IR_TYPE_I32, value);
  if (type.kind != IR_POINTER) return ir_convert(b, IR_BITCAST, type, value);
  return ir_convert(b, IR_INT_TO_POINTER, type, ir_convert(b, IR_BITCAST, IR_TYPE_I32, value));
}

IrValue *cells_load(IrBuilder *b, const Cells *cells, const CellAccess *access, IrValue *const *values) {
  const Cell *cell = &cells->cells.items[access->first_cell];
  IrType type = access->instruction->type;
  if (ir_same_type(type, cell->type)) return values[0];
  uint32_t size = ir_size(cell->type);
  uint32_t width = lane_size(type);
  IrValue *lanes[IR_MAX_LANES];
  for (uint32_t i = 0; i < type.lanes; i++) {
    uint32_t at = access->offset - cell->offset + i * width;
    IrValue *bits = values[at / size];
    if (width > size)
      bits = ir_convert(b, IR_BITCAST, integer_of(width), ir_vector(b, width / size, &values[at / size]));
    if (width < size)
      bits = ir_convert(b, IR_NARROW, integer_of(width), ir_binary_bits(b, IR_USHR, bits, at % size * 8ULL));
    lanes[i] = reinterpret(b, bits, ir_lane_type(type));
  }
  return ir_vector(b, type.lanes, lanes);
}

void cells_store(IrBuilder *b, const Cells *cells, const CellAccess *access, IrValue **values) {
  const Cell *cell = &cells->cells.items[access->first_cell];
  IrValue *stored = access->instruction->operands[1];
  if (ir_same_type(stored->type, cell->type)) {
    values[0] = stored;
    return;
  }
  uint32_t size = ir_size(cell->type);
  uint32_t width = lane_size(stored->type);
  for (uint32_t i = 0; i < stored->type.lanes; i++) {
    uint32_t at = access->offset - cell->offset + i * width;
    IrValue **value = &values[at / size];
    IrValue *bits = reinterpret(b, ir_extract(b, stored, i), width == size ? cell->type : integer_of(width));
    if (width >= size) {
      if (width > size) bits = ir_convert(b, IR_BITCAST, ir_type(cell->type.kind, width / size), bits);
      for (uint32_t k = 0; k < width / size; k++) value[k] = ir_extract(b, bits, k);
      continue;
    }
    uint32_t shift = at % size * 8;
    IrValue *kept = ir_binary_bits(b, IR_AND, *value, ~(((1ULL << width * 8) - 1) << shift));
    *value = ir_binary(b, IR_OR, kept, ir_binary_bits(b, IR_SHL, ir_convert(b, IR_ZEXT, cell->type, bits), shift));
  }
}

bool cells_keep_old_bytes(const Cells *cells, const CellAccess *access) {
  IrType cell = cells->cells.items[access->first_cell].type;
  return ir_size(accessed_type(access->instruction)) != access->cell_count * ir_size(cell);
}
