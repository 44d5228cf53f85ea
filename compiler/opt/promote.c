/* Turns private variables into SSA values. A cell that a construct writes becomes one of its results, and a value
 * that a loop carries, unless it is known to be dead there.
 *
 *   store &x, 1
 *   if L1 %c { store &x, 2; break L1 }    =>    %x = if L1 %c { break L1 (2) }
 *   else { break L1 }                           else { break L1 (1) }
 *   use(load &x)                                use(%x) */
#include "compiler/opt/cells.h"
#include "compiler/opt/opt.h"

/* Every jump hands over every cell that its target has, so their product could grow as the square of the source. */
enum { FEW = 16, MAX_HANDOVERS = 1 << 14 };

typedef struct Life {
  /* The cell is dead outside this body, since a store in it comes before all other accesses. */
  const IrBody *scope;
  const IrValue *last_access, *last_read;
  /* Ids, which are in program order. */
  uint32_t last_store, end;
} Life;

typedef struct Changes {
  LIST(uint32_t) written, results;
  uint32_t breaks, continues;
} Changes;

typedef struct Promoter {
  IrFunction *function;
  Cells cells;
  /* By cell. A value is NULL before the first store. */
  Life *lives;
  IrValue **values;
  /* By a construct's id. */
  Changes *changes;
} Promoter;

static void note_accesses(const Promoter *p) {
  IR_WALK(value, p->function) {
    const CellAccess *access = p->cells.accesses[value->id];
    if (!access) continue;
    bool reads = value->op == IR_LOAD || cells_keep_old_bytes(&p->cells, access);
    for (uint32_t i = 0; i < access->cell_count; i++) {
      Life *life = &p->lives[access->first_cell + i];
      if (!life->scope) life->scope = reads ? &p->function->body : value->parent;
      if (reads) life->last_read = value;
      life->last_access = value;
    }
  }
}

static void find_end(const IrFunction *function, Life *life) {
  if (!life->last_read) return;
  if (!ir_ancestor_in(life->last_access, life->scope)) life->scope = &function->body;
  life->end = life->last_read->id;
  for (const IrBody *body = life->last_read->parent; body != life->scope; body = body->owner->parent)
    if (body->owner->op == IR_LOOP) life->end = body->owner->next->id - 1;
}

static void note_store(const Promoter *p, const IrValue *store, uint32_t cell) {
  Compilation *c = p->function->module->c;
  Life *life = &p->lives[cell];
  for (const IrBody *body = store->parent; body != life->scope; body = body->owner->parent) {
    const IrValue *construct = body->owner;
    if (life->last_store > construct->id) break;
    Changes *changes = &p->changes[construct->id];
    SCRATCH_PUSH(c, changes->written, cell);
    if (life->end >= construct->next->id) SCRATCH_PUSH(c, changes->results, cell);
  }
  life->last_store = store->id;
}

static IrValue *value_of(const Promoter *p, uint32_t cell) {
  IrBuilder b = {.function = p->function};
  if (!p->values[cell]) return ir_constant(&b, p->cells.cells.items[cell].type, 0);
  return p->values[cell];
}

static void set(const Promoter *p, uint32_t cell, IrValue *value) {
  if (!value->name && !ir_op_is(value->op, IR_LEAF)) value->name = p->cells.cells.items[cell].variable->name;
  p->values[cell] = value;
}

static void promote_access(const Promoter *p, IrValue *instruction, const CellAccess *access) {
  IrBuilder b = ir_builder_before(p->function, instruction);
  IrValue *values[IR_MAX_LANES * 8];
  for (uint32_t i = 0; i < access->cell_count; i++) values[i] = value_of(p, access->first_cell + i);
  if (instruction->op == IR_LOAD) {
    ir_replace(instruction, cells_load(&b, &p->cells, access, values));
    return;
  }
  cells_store(&b, &p->cells, access, values);
  for (uint32_t i = 0; i < access->cell_count; i++) set(p, access->first_cell + i, values[i]);
  ir_remove(instruction);
}

static void promote_body(const Promoter *p, IrBody *body);

static void promote_construct(const Promoter *p, IrValue *construct) {
  const Changes *changes = &p->changes[construct->id];
  const uint32_t *written = changes->written.items;
  uint32_t count = changes->written.count;
  IrValue **before = SCRATCH_ARRAY(p->function->module->c, IrValue *, count);
  for (uint32_t i = 0; i < count; i++) {
    before[i] = value_of(p, written[i]);
    if (construct->op == IR_LOOP) before[i] = ir_add_carried(p->function, construct, before[i]);
  }
  for (uint32_t arm = 0; arm < ir_body_count(construct); arm++) {
    for (uint32_t i = 0; i < count; i++) set(p, written[i], before[i]);
    promote_body(p, ir_body(construct, arm));
  }
  for (uint32_t i = 0; i < count; i++) p->values[written[i]] = NULL;
  for (uint32_t i = 0; i < changes->results.count; i++) {
    uint32_t cell = changes->results.items[i];
    set(p, cell, ir_add_result(p->function, construct, p->cells.cells.items[cell].type));
  }
}

static void promote_body(const Promoter *p, IrBody *body) {
  IR_EACH(value, body) {
    ir_resolve_operands(value);
    if (p->cells.accesses[value->id]) {
      promote_access(p, value, p->cells.accesses[value->id]);
    } else if (ir_op_is(value->op, IR_CONSTRUCT)) {
      promote_construct(p, value);
    } else if (value->op == IR_BREAK || value->op == IR_CONTINUE) {
      const Changes *changes = &p->changes[value->target->id];
      const uint32_t *cells = value->op == IR_BREAK ? changes->results.items : changes->written.items;
      uint32_t count = value->op == IR_BREAK ? changes->results.count : changes->written.count;
      for (uint32_t i = 0; i < count; i++) ir_add_operand(p->function, value, value_of(p, cells[i]));
    }
  }
}

static void find_changes(Promoter *p) {
  p->changes = SCRATCH_ARRAY(p->function->module->c, Changes, p->function->value_count);
  for (uint32_t i = 0; i < p->cells.cells.count; i++) p->lives[i].last_store = 0;
  IR_WALK(value, p->function) {
    if (value->op == IR_BREAK) p->changes[value->target->id].breaks++;
    if (value->op == IR_CONTINUE) p->changes[value->target->id].continues++;
    const CellAccess *access = value->op == IR_STORE ? p->cells.accesses[value->id] : NULL;
    for (uint32_t i = 0; access && i < access->cell_count; i++)
      if (p->lives[access->first_cell + i].last_read) note_store(p, value, access->first_cell + i);
  }
}

static bool mark_if_costly(const Promoter *p, uint32_t jumps, const uint32_t *cells, uint32_t count, bool *stays) {
  if (jumps <= FEW || count <= FEW || (uint64_t)jumps * count <= MAX_HANDOVERS) return false;
  for (uint32_t i = 0; i < count; i++) stays[p->cells.cells.items[cells[i]].variable->index] = true;
  return true;
}

static void leave_in_memory(const Promoter *p, const bool *stays) {
  IR_WALK(value, p->function) {
    CellAccess **access = &p->cells.accesses[value->id];
    if (*access && stays[(*access)->variable]) *access = NULL;
  }
}

static void leave_variables_without_pointers(const Promoter *p) {
  bool *stays = SCRATCH_ARRAY(p->function->module->c, bool, p->function->variables.count);
  for (uint32_t i = 0; i < p->function->variables.count; i++) stays[i] = true;
  for (uint32_t i = 0; i < p->cells.cells.count; i++)
    stays[p->cells.cells.items[i].variable->index] &= p->cells.cells.items[i].type.kind != IR_POINTER;
  leave_in_memory(p, stays);
}

/* Returns whether there were any. */
static bool leave_costly_variables(const Promoter *p) {
  bool *stays = SCRATCH_ARRAY(p->function->module->c, bool, p->function->variables.count);
  bool found = false;
  IR_WALK(value, p->function) {
    const Changes *changes = &p->changes[value->id];
    found |= mark_if_costly(p, changes->breaks, changes->results.items, changes->results.count, stays);
    found |= mark_if_costly(p, changes->continues, changes->written.items, changes->written.count, stays);
  }
  leave_in_memory(p, stays);
  return found;
}

static bool has_accesses(const Promoter *p) {
  IR_WALK(value, p->function) {
    if (p->cells.accesses[value->id]) return true;
  }
  return false;
}

static bool promote(IrFunction *function, bool only_pointers) {
  if (!function->variables.count) return false;
  Compilation *c = function->module->c;
  Promoter p = {.function = function, .cells = cells_find(function)};
  uint32_t count = p.cells.cells.count;
  if (only_pointers) leave_variables_without_pointers(&p);
  if (!count || !has_accesses(&p)) return false;
  p.lives = SCRATCH_ARRAY(c, Life, count);
  p.values = SCRATCH_ARRAY(c, IrValue *, count);
  note_accesses(&p);
  for (uint32_t i = 0; i < count; i++) find_end(function, &p.lives[i]);
  find_changes(&p);
  if (leave_costly_variables(&p)) {
    if (!has_accesses(&p)) return false;
    find_changes(&p);
  }
  promote_body(&p, &function->body);
  return true;
}

bool opt_promote_variables(IrFunction *function) { return promote(function, false); }
bool opt_promote_pointers(IrFunction *function) { return promote(function, true); }
