import { InputError } from '../input/errors.ts';
import { BINARY, bindKernels, type Exports, type Kernels } from './binary.generated.ts';

const PAGE_BYTES = 65_536;
/** The compiler puts its constant tables below this address. */
const STATIC_BYTES = 65_536;
/** Kernels work in whole vectors, and may read or write this far past an array's end. */
const OVERRUN_BYTES = 64;
/** Each of the two halves that resident tables are kept in. */
const RESIDENT_BYTES = 2 * 2 ** 20;
const LONE_VIEWS = 256;

function decoded(base64: string): Uint8Array<ArrayBuffer> {
  const letters = atob(base64);
  const bytes = new Uint8Array(letters.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = letters.charCodeAt(i);
  return bytes;
}

const compiled = new WebAssembly.Module(decoded(BINARY));

type NumberArray = Float64Array | Float32Array | Int32Array | Uint32Array | Int16Array | Uint16Array | Uint8Array;

interface ArrayType<Array extends NumberArray> {
  new (buffer: ArrayBuffer, byteOffset: number, length: number): Array;
  BYTES_PER_ELEMENT: number;
}

function reserved(pages: number): WebAssembly.Memory {
  try {
    return new WebAssembly.Memory({ initial: pages, maximum: pages });
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    throw new InputError(
      `out of memory: ${Math.ceil((pages * PAGE_BYTES) / 2 ** 20)} MB cannot be reserved. Use fewer threads, or a smaller ` +
        'job. Under "ulimit -v", raise the limit; a program that imports Terrane must also start Node with ' +
        '--disable-wasm-trap-handler',
      {},
      'out_of_memory',
    );
  }
}

/**
 * An instance of the kernels with memory of its own, handed out as a stack. The memory never grows, so views of it
 * stay valid; pages that are never touched cost nothing.
 */
export class KernelMemory {
  readonly kernels: Kernels;
  readonly memory: WebAssembly.Memory;
  readonly buffer: ArrayBuffer;
  /** The whole memory, for passing a few numbers without making a view: index by address over element size. */
  readonly float64: Float64Array;
  readonly float32: Float32Array;
  readonly int32: Int32Array;
  /** Where the next array goes. Save it, and set it back to free everything taken since. */
  top = STATIC_BYTES + 2 * RESIDENT_BYTES;
  /** Changes whenever the addresses that `resident` gave for small tables may no longer hold. */
  residency = 0;
  private readonly bytes: number;
  private readonly loneAddresses = new Int32Array(LONE_VIEWS);
  private readonly loneViews = new Array<Float64Array>(LONE_VIEWS);
  private lastHeld: Float64Array | undefined;
  private residents = new WeakMap<NumberArray, number>();
  private residentTop = STATIC_BYTES;
  private residentEnd = STATIC_BYTES + RESIDENT_BYTES;

  constructor(bytes: number) {
    const pages = Math.ceil((this.top + bytes) / PAGE_BYTES);
    const memory = reserved(pages);
    this.kernels = bindKernels(new WebAssembly.Instance(compiled, { env: { memory } }).exports as Exports);
    this.memory = memory;
    this.buffer = memory.buffer;
    this.bytes = memory.buffer.byteLength;
    this.float64 = new Float64Array(this.buffer);
    this.float32 = new Float32Array(this.buffer);
    this.int32 = new Int32Array(this.buffer);
  }

  /** The address of uninitialised, vector-aligned space. */
  reserve(bytes: number): number {
    const address = this.top;
    const end = address + Math.ceil((bytes + OVERRUN_BYTES) / 16) * 16;
    if (end > this.bytes) throw new RangeError(`Kernel memory cannot hold ${bytes} more bytes`);
    this.top = end;
    return address;
  }

  /** An uninitialised array. Kernels take its `byteOffset`. */
  array<Array extends NumberArray>(type: ArrayType<Array>, length: number): Array {
    return new type(this.buffer, this.reserve(length * type.BYTES_PER_ELEMENT), length);
  }

  /** The numbers at an address. For a lone point, making a view would cost more than most layers do, so those are kept. */
  numbersAt(address: number, length: number): Float64Array {
    if (length !== 1) return new Float64Array(this.buffer, address, length);
    const slot = (address >>> 3) % LONE_VIEWS;
    if (this.loneAddresses[slot] !== address) {
      this.loneAddresses[slot] = address;
      this.loneViews[slot] = new Float64Array(this.buffer, address, 1);
    }
    return this.loneViews[slot];
  }

  /** Asking an array for its buffer is slow enough to matter for lone points, so this avoids it where it can. */
  private holds(values: Float64Array): boolean {
    if (values !== this.lastHeld && (values.byteOffset < STATIC_BYTES || values.buffer !== this.buffer)) return false;
    this.lastHeld = values;
    return true;
  }

  /** The address of the values for a kernel to read: their own if they are here already, else a copy's. */
  addressOf(values: Float64Array): number {
    if (this.holds(values)) return values.byteOffset;
    const address = this.reserve(values.length * 8);
    this.float64.set(values, address / 8);
    return address;
  }

  /**
   * The address of a copy of a table that never changes, for one kernel call. Small tables stay between calls. When one
   * half of their space is full the other is used, so that the tables of one call do not overwrite each other.
   */
  resident(table: NumberArray): number {
    const known = this.residents.get(table);
    if (known !== undefined) return known;
    const bytes = Math.ceil(table.byteLength / 16) * 16;
    const isSmall = bytes <= RESIDENT_BYTES / 8;
    if (isSmall && this.residentTop + bytes > this.residentEnd) {
      this.residentTop = this.residentEnd > STATIC_BYTES + RESIDENT_BYTES ? STATIC_BYTES : this.residentEnd;
      this.residentEnd = this.residentTop + RESIDENT_BYTES;
      this.residents = new WeakMap();
      this.residency++;
    }
    const address = isSmall ? this.residentTop : this.reserve(bytes);
    new Uint8Array(this.buffer, address).set(new Uint8Array(table.buffer, table.byteOffset, table.byteLength));
    if (isSmall) {
      this.residentTop += bytes;
      this.residents.set(table, address);
    }
    return address;
  }

  /** As `addressOf`, for values that are only read. Copying one is quicker than finding where it lies. */
  toRead(values: Float64Array): number {
    if (values.length !== 1) return this.addressOf(values);
    const address = this.reserve(8);
    this.float64[address >>> 3] = values[0];
    return address;
  }

  /** Brings what a kernel wrote at an address from `addressOf` back to the values, if that was a copy. */
  copyBack(address: number, values: Float64Array): void {
    if (!this.holds(values)) values.set(this.float64.subarray(address / 8, address / 8 + values.length));
  }

  /** Runs synchronous `work`, then frees all that it took. */
  scoped<Result>(work: () => Result): Result {
    const { top } = this;
    try {
      return work();
    } finally {
      this.top = top;
    }
  }
}

let ofThread: KernelMemory | undefined;

/**
 * The one working memory that a thread's terrains share, since each would reserve gigabytes of addresses. A body takes
 * it when it is made, and hands it to layers with each batch. Only work that has no body asks for it here.
 */
export function threadScratch(): KernelMemory {
  ofThread ??= new KernelMemory(512 * 2 ** 20);
  return ofThread;
}
