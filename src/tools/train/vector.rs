//! Rows of floats. Nothing is fused or reordered, so every instruction set gives the same numbers.

use std::ops::{Add, Mul, Sub};

use fearless_simd::{f32x16, prelude::*};

use crate::search::network::WIDTH;

/// Features or weights, in whole cache lines.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct Row(pub [[f32; 16]; 2]);

/// A row in registers.
#[derive(Clone, Copy)]
pub struct Vector<S: Simd>(pub [f32x16<S>; 2]);

impl Row {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> Vector<S> {
        let [a, b] = &self.0;
        Vector([
            f32x16::load_array_ref(simd, a),
            f32x16::load_array_ref(simd, b),
        ])
    }

    #[inline(always)]
    pub fn add<S: Simd>(&mut self, vector: Vector<S>) {
        *self = (self.load(vector.0[0].simd) + vector).row();
    }

    #[inline(always)]
    pub fn at(&self, index: usize) -> f32 {
        self.0[index / 16][index % 16]
    }
}

impl<S: Simd> Vector<S> {
    #[inline(always)]
    pub fn splat(simd: S, number: f32) -> Self {
        Vector([f32x16::splat(simd, number); 2])
    }

    #[inline(always)]
    pub fn row(self) -> Row {
        Row([self.0[0].to_array(), self.0[1].to_array()])
    }

    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        Vector([self.0[0].max(other.0[0]), self.0[1].max(other.0[1])])
    }

    /// With zero for what is negative.
    #[inline(always)]
    pub fn rectified(self) -> Self {
        self.max(Vector::splat(self.0[0].simd, 0.0))
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> f32 {
        let Vector([a, b]) = self * other;
        (a + b).reduce_sum()
    }
}

macro_rules! lane_by_lane {
    ($trait:ident, $name:ident) => {
        impl<S: Simd> $trait for Vector<S> {
            type Output = Self;

            #[inline(always)]
            fn $name(self, other: Self) -> Self {
                Vector([self.0[0].$name(other.0[0]), self.0[1].$name(other.0[1])])
            }
        }
    };
}
lane_by_lane!(Add, add);
lane_by_lane!(Sub, sub);
lane_by_lane!(Mul, mul);

/// Adds the matrix times each input to its output.
#[inline(always)]
pub fn multiply<S: Simd>(simd: S, matrix: &[Row], inputs: &[Row], outputs: &mut [Row]) {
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
        let (input, output) = (&rest[i], &mut last[i]);
        let block = (std::array::from_ref(input), std::array::from_mut(output));
        multiply_block(simd, matrix, block.0, block.1);
    }
}

#[inline(always)]
fn multiply_block<S: Simd, const N: usize>(
    simd: S,
    matrix: &[Row],
    inputs: &[Row; N],
    outputs: &mut [Row; N],
) {
    let (matrix, mut sums) = (&matrix[..WIDTH], [Vector::splat(simd, 0.0); N]);
    for i in 0..WIDTH {
        let weights = matrix[i].load(simd);
        for n in 0..N {
            sums[n] = sums[n] + weights * Vector::splat(simd, inputs[n].at(i));
        }
    }
    for n in 0..N {
        outputs[n].add(sums[n]);
    }
}
