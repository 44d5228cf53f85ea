// Lays a batch of images out as the columns of their patches, so that a convolution becomes a matrix product.
#define FOR_EACH(i, n) for (int i = get_global_id(0); i < (n); i += get_global_size(0))

__kernel void unfold(const int count, __global const float *images, const int size, const int window, const int stride,
                     const int padding, const int out_size, __global float *columns) {
  FOR_EACH(index, count) {
    int rest = index;
    const int out_x = rest % out_size;
    rest /= out_size;
    const int out_y = rest % out_size;
    rest /= out_size;
    const int kx = rest % window;
    const int ky = rest / window % window;
    const int plane = rest / window / window;

    const int x = out_x * stride - padding + kx, y = out_y * stride - padding + ky;
    columns[index] = (x >= 0 && y >= 0 && x < size && y < size) ? images[(plane * size + y) * size + x] : 0;
  }
}
