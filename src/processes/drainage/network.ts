// Passes over a drainage network on any lattice. `receivers` gives where each node drains: its own index at an outlet.

const LISTED = 0xffff;

/** Every node but the outlets, each after its receiver. Read it backwards to go from the headwaters down. */
export function upstreamOrder(receivers: Int32Array): Int32Array {
  const donors = new Uint16Array(receivers.length);
  let count = 0;
  for (let node = 0; node < receivers.length; node++) {
    if (receivers[node] === node) continue;
    donors[receivers[node]]++;
    count++;
  }
  const order = new Int32Array(count);
  for (let start = 0; start < receivers.length; start++) {
    for (let node = start; donors[node] === 0 && receivers[node] !== node; node = receivers[node]) {
      order[--count] = node;
      donors[node] = LISTED;
      donors[receivers[node]]--;
    }
  }
  if (count > 0) throw new Error('The drainage network holds a loop');
  return order;
}

/** Adds each node's amount, such as its area or runoff, to every node downstream of it, in place. */
export function accumulate<Amounts extends Float32Array | Float64Array>(
  amounts: Amounts,
  receivers: Int32Array,
  order: Int32Array,
): Amounts {
  for (let i = order.length - 1; i >= 0; i--) amounts[receivers[order[i]]] += amounts[order[i]];
  return amounts;
}

/**
 * Strahler (1957) order: 1 at a source, and one more below the meeting of two streams of the highest order present.
 * `order` may list only the channels, so long as it holds all that lies downstream of each. Other nodes get 0.
 */
export function strahlerOrders(receivers: Int32Array, order: Int32Array): Uint8Array {
  const orders = new Uint8Array(receivers.length);
  const isTied = new Uint8Array(receivers.length);
  for (let i = order.length - 1; i >= 0; i--) {
    const node = order[i];
    const receiver = receivers[node];
    orders[node] = Math.max(1, orders[node] + isTied[node]);
    if (receivers[receiver] === receiver || orders[node] < orders[receiver]) continue;
    isTied[receiver] = orders[node] === orders[receiver] ? 1 : 0;
    orders[receiver] = orders[node];
  }
  return orders;
}
