//! The arithmetic of the [network](super), in integers. Every instruction set gives the same numbers.

// Iterator adapters are not always inlined, and one that is not loses the vector instructions.
#![allow(clippy::needless_range_loop)]

use fearless_simd::{i16x32, i32x16, prelude::*};

use super::{MATRIX_BITS, WIDTH};

/// Features or weights, in one cache line. They are kept in pairs, which a product takes together.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(crate) struct Row([i32; WIDTH / 2]);

/// A row in registers.
pub(in crate::search) type Vector<S> = i16x32<S>;

impl From<[i16; WIDTH]> for Row {
    fn from(numbers: [i16; WIDTH]) -> Row {
        Row(std::array::from_fn(|i| {
            let ([a, b], [c, d]) = (
                numbers[2 * i].to_ne_bytes(),
                numbers[2 * i + 1].to_ne_bytes(),
            );
            i32::from_ne_bytes([a, b, c, d])
        }))
    }
}

impl Row {
    /// Two rows of a matrix as [`multiply`] needs them, with the two weights of each output side by side.
    pub(in crate::search) fn interleaved(rows: [[i16; WIDTH]; 2]) -> [Row; 2] {
        [0, WIDTH / 2].map(|first| std::array::from_fn(|i| rows[i % 2][first + i / 2]).into())
    }

    #[inline(always)]
    pub(in crate::search) fn of<S: Simd>(vector: Vector<S>) -> Row {
        Row(vector.bitcast::<i32x16<S>>().to_array())
    }

    #[inline(always)]
    pub(in crate::search) fn load<S: Simd>(&self, simd: S) -> Vector<S> {
        i32x16::load_array_ref(simd, &self.0).bitcast()
    }

    #[inline(always)]
    pub(in crate::search) fn add<S: Simd>(&mut self, vector: Vector<S>) {
        *self = Row::of(self.load(vector.simd).saturating_add(vector));
    }
}

/// With zero for what is negative.
#[inline(always)]
pub(in crate::search) fn rectified<S: Simd>(vector: Vector<S>) -> Vector<S> {
    vector.max(Vector::splat(vector.simd, 0))
}

/// The high 16 bits of each product. The compiler makes one instruction of this.
#[inline(always)]
pub(in crate::search) fn multiply_high<S: Simd>(a: Vector<S>, b: Vector<S>) -> Vector<S> {
    let (mut products, factors) = (a.to_array(), b.to_array());
    for i in 0..WIDTH {
        products[i] = ((i32::from(products[i]) * i32::from(factors[i])) >> 16) as i16;
    }
    Vector::load_array_ref(a.simd, &products)
}

#[inline(always)]
pub(in crate::search) fn dot<S: Simd>(a: Vector<S>, b: Vector<S>) -> i32 {
    a.pairwise_dot_product(b).reduce_sum()
}

/// Adds the matrix times each input to its output.
#[inline(always)]
pub(in crate::search) fn multiply<S: Simd>(
    simd: S,
    matrix: &[Row],
    inputs: &[Row],
    outputs: &mut [Row],
) {
    // Several inputs share each load of a weight: as many as have room for their sums in registers.
    match S::f32s::LEN {
        16.. => multiply_in_blocks::<S, 4>(simd, matrix, inputs, outputs),
        _ => multiply_in_blocks::<S, 2>(simd, matrix, inputs, outputs),
    }
}

#[inline(always)]
fn multiply_in_blocks<S: Simd, const N: usize>(
    simd: S,
    matrix: &[Row],
    inputs: &[Row],
    outputs: &mut [Row],
) {
    let ((blocks, rest), (results, last)) = (inputs.as_chunks::<N>(), outputs.as_chunks_mut());
    for i in 0..blocks.len() {
        multiply_block(simd, matrix, &blocks[i], &mut results[i]);
    }
    for i in 0..rest.len() {
        let (input, output) = (
            std::array::from_ref(&rest[i]),
            std::array::from_mut(&mut last[i]),
        );
        multiply_block(simd, matrix, input, output);
    }
}

#[inline(always)]
fn multiply_block<S: Simd, const N: usize>(
    simd: S,
    matrix: &[Row],
    inputs: &[Row; N],
    outputs: &mut [Row; N],
) {
    // Starting from a half rounds to the nearest.
    let (matrix, mut sums) = (
        &matrix[..WIDTH],
        [[i32x16::splat(simd, 1 << (MATRIX_BITS - 1)); 2]; N],
    );
    for pair in 0..WIDTH / 2 {
        let weights = [matrix[2 * pair].load(simd), matrix[2 * pair + 1].load(simd)];
        for n in 0..N {
            let input: Vector<S> = i32x16::splat(simd, inputs[n].0[pair]).bitcast();
            sums[n][0] += weights[0].pairwise_dot_product(input);
            sums[n][1] += weights[1].pairwise_dot_product(input);
        }
    }
    for n in 0..N {
        outputs[n].add((sums[n][0] >> MATRIX_BITS).saturating_narrow(sums[n][1] >> MATRIX_BITS));
    }
}
