/* The image functions. K is the image's type, M the lanes of its coordinates, Z its axes, and Y the lane of its layer
 * or 0. */

#define FIELDS (private uint *)image

@ T: int float
always_inline S4 __four_lanes(S coordinate) { return (S4)(coordinate, 0, 0, 0); }
always_inline S4 __four_lanes(S2 coordinate) { return (S4)(coordinate, 0, 0); }
always_inline S4 __four_lanes(S4 coordinate) { return coordinate; }

@ F,T: f,float i,int ui,uint; D: int float
@ K,M,Z,Y: image1d_t,"",1,0 image1d_array_t,2,1,1 image2d_t,2,2,0 image2d_array_t,4,2,2 image3d_t,4,3,0
always_inline S4 read_imageF(read_only K image, sampler_t sampler, EM coordinate) {
  E4 place = __four_lanes(coordinate);
  return __sample_F(FIELDS, (uint)sampler, place.xyz, Z, Y ? convert_int_sat_rte(place.sY) : 0);
}

@ F,T: f,float i,int ui,uint; A: read_only read_write
@ K,M,Z,Y: image1d_t,"",1,0 image1d_buffer_t,"",1,0 image1d_array_t,2,1,1 image2d_t,2,2,0 image2d_array_t,4,2,2
           image3d_t,4,3,0
always_inline S4 read_imageF(A K image, intM coordinate) {
  int4 place = __four_lanes(coordinate);
  return __sample_F(FIELDS, (uint)CLK_ADDRESS_NONE, place.xyz, Z, Y ? place.sY : 0);
}

@ F,T: f,float i,int ui,uint; A: write_only read_write
@ K,M,Z: image1d_t,"",xyz image1d_buffer_t,"",xyz image1d_array_t,2,xzy image2d_t,2,xyz image2d_array_t,4,xyz
         image3d_t,4,xyz
always_inline void write_imageF(A K image, intM coordinate, S4 colour) {
  __store_channels(FIELDS, __four_lanes(coordinate).Z, __encode_F(FIELDS, colour));
}

/* Z is the word of the WclImage. */
@ A: read_only write_only read_write; F,Z: width,1 channel_order,7 channel_data_type,8
@ K: image1d_t image1d_buffer_t image1d_array_t image2d_t image2d_array_t image3d_t
always_inline int get_image_F(A K image) { return (FIELDS)[Z]; }

@ A: read_only write_only read_write; K: image2d_t image2d_array_t image3d_t
always_inline int get_image_height(A K image) { return (FIELDS)[2]; }

always_inline int get_image_depth(A image3d_t image) { return (FIELDS)[3]; }
always_inline int4 get_image_dim(A image3d_t image) { return (int4)(__image_size(FIELDS), 0); }

@ A: read_only write_only read_write; K: image2d_t image2d_array_t
always_inline int2 get_image_dim(A K image) { return __image_size(FIELDS).xy; }

@ A: read_only write_only read_write; K: image1d_array_t image2d_array_t
always_inline uint get_image_array_size(A K image) { return (FIELDS)[4]; }
