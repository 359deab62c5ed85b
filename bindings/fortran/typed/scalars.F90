! The body of the module for one scalar type. It extends each generic procedure to Fortran's arrays,
! by calling the form that takes views. The names of its procedures are private, so all four types
! use the same.
  use axeb_c_contexts
  use axeb_f_callbacks
  use axeb_f_contexts
  use axeb_f_dense
  use axeb_f_exports
  use axeb_f_files
  use axeb_f_ilu
  use axeb_f_int32
  use axeb_f_int64
  use axeb_f_lu
  use axeb_f_qr
  use axeb_f_reports
  use axeb_f_solvers
  use axeb_f_sparse
  use axeb_f_transit
  use axeb_f_views
  implicit none
  private
  public :: view, export_values, axeb_view_of
  public :: axeb_getrf, axeb_getrs, axeb_gesv, axeb_laswp, axeb_lange, axeb_gecon, axeb_logdet
  public :: axeb_geqrf, axeb_orgqr, axeb_ormqr, axeb_qr, axeb_gels, axeb_dense_solve
  public :: axeb_dense_solver_create, axeb_dense_solver_solve
  public :: axeb_sparse_create, axeb_sparse_set_values, axeb_sparse_export, axeb_sparse_multiply
  public :: axeb_triangular_solve, axeb_ilu_refactor, axeb_ilu_apply, axeb_ilu_apply_ordered
  public :: axeb_ilu_factors, axeb_sparse_solve, axeb_solver_solve, axeb_solver_solve_many
  public :: axeb_data_csr, axeb_data_dense, axeb_write_csr, axeb_write_dense

  type, abstract, extends(preconditioner), public :: TYPED_PRECONDITIONER
  contains
    procedure(apply), deferred :: apply
    procedure :: apply_at
    procedure, nopass :: scalar_type
  end type

  abstract interface
    ! z = M^-1 r. Both are in the memory of the matrix's device.
    integer function apply(self, r, z)
      import
      class(TYPED_PRECONDITIONER), intent(inout) :: self
      ELEMENT, intent(in) :: r(:)
      ELEMENT, intent(out) :: z(:)
    end function
  end interface

  interface view
    module procedure vector, matrix
  end interface
  interface axeb_view_of
    module procedure lasting_vector, lasting_matrix
  end interface
  interface export_values
    module procedure export_vector, export_matrix
  end interface
  interface axeb_getrf
    module procedure getrf
  end interface
  interface axeb_getrs
    module procedure getrs, getrs_vector
  end interface
  interface axeb_gesv
    module procedure gesv, gesv_vector
  end interface
  interface axeb_laswp
    module procedure laswp, laswp_vector
  end interface
  interface axeb_lange
    module procedure lange
  end interface
  interface axeb_gecon
    module procedure gecon
  end interface
  interface axeb_logdet
    module procedure logdet
  end interface
  interface axeb_geqrf
    module procedure geqrf
  end interface
  interface axeb_orgqr
    module procedure orgqr
  end interface
  interface axeb_ormqr
    module procedure ormqr, ormqr_vector
  end interface
  interface axeb_qr
    module procedure thin_qr
  end interface
  interface axeb_gels
    module procedure gels, gels_vector
  end interface
  interface axeb_dense_solve
    module procedure dense_solve, dense_solve_vector
  end interface
  interface axeb_dense_solver_create
    module procedure dense_solver_create
  end interface
  interface axeb_dense_solver_solve
    module procedure dense_solver_solve, dense_solver_solve_vector
  end interface
  interface axeb_sparse_create
    module procedure create_32_32, create_64_32, create_64_64
  end interface
  interface axeb_sparse_set_values
    module procedure sparse_set_values
  end interface
  interface axeb_sparse_export
    module procedure export_32_32, export_64_32, export_64_64
  end interface
  interface axeb_sparse_multiply
    module procedure sparse_multiply
  end interface
  interface axeb_triangular_solve
    module procedure triangular_solve
  end interface
  interface axeb_ilu_refactor
    module procedure ilu_refactor
  end interface
  interface axeb_ilu_apply
    module procedure ilu_apply
  end interface
  interface axeb_ilu_apply_ordered
    module procedure ilu_apply_ordered
  end interface
  interface axeb_ilu_factors
    module procedure ilu_factors
  end interface
  interface axeb_sparse_solve
    module procedure sparse_solve
  end interface
  interface axeb_solver_solve
    module procedure solver_solve
  end interface
  interface axeb_solver_solve_many
    module procedure solve_columns, solve_column
  end interface
  interface axeb_data_csr
    module procedure read_32_32, read_64_32, read_64_64
  end interface
  interface axeb_data_dense
    module procedure read_matrix, read_vector
  end interface
  interface axeb_write_csr
    module procedure write_32_32, write_64_32, write_64_64
  end interface
  interface axeb_write_dense
    module procedure write_matrix, write_vector
  end interface

contains

#include "views.F90"
#include "lu.F90"
#include "qr.F90"
#include "sparse.F90"
#include "files.F90"

#define CSR_BODY "csr.F90"
#include "index_widths.F90"

#undef ELEMENT
#undef TAG
#undef CONVERTED
#undef TYPED_PRECONDITIONER
