! A clover solve on a gauge file, for a point source in the program's own array.
!   gfortran $(pkg-config --variable=fortran_module lattiq) solve.f90 $(pkg-config --libs lattiq) -o solve && ./solve FILE
program solve
  use, intrinsic :: iso_fortran_env, only: error_unit
  use lattiq
  implicit none

  character(4096) :: path
  type(c_ptr) :: context, gauge, op, b, x
  type(lq_geometry), pointer :: block
  type(lq_layout) :: layout
  type(lq_solve_result) :: outcome
  complex(c_double_complex), allocatable, target :: psi(:, :, :, :, :, :) ! colour, spin, x, y, z, t
  real(c_double) :: norm2(1)

  call get_command_argument(1, path)
  call check(lq_context_new(out=context))
  call check(lq_gauge_read(context, lq_c_text(path), out=gauge))
  call check(lq_operator_new(gauge, lq_operator_options(action=LQ_CLOVER, mass=0.1d0, csw=1), op))
  call check(lq_operator_new_field(op, LQ_SITES_ALL, 64, 1, b))
  call check(lq_field_new_like(b, x))

  ! This rank's block of the lattice.
  call c_f_pointer(lq_gauge_geometry(gauge), block)
  allocate (psi(3, 4, block%local(1), block%local(2), block%local(3), block%local(4)))
  psi = 0
  if (all(block%origin == 0)) psi(1, 1, 1, 1, 1, 1) = 1

  call check(lq_field_layout(b, LQ_SPINOR_LEXICOGRAPHIC, layout))
  call check(lq_field_import_as(b, layout, c_loc(psi)))
  call check(lq_solve(op, x, b, result=outcome))
  call check(lq_field_export_as(x, layout, c_loc(psi)))
  call check(lq_field_norm2(x, norm2))
  if (all(block%origin == 0)) print '(i0, " iterations, residual", es9.2, ", |x|^2 = ", f10.8, ", x(0) = ", f10.8)', &
    outcome%iterations, outcome%residual, norm2, real(psi(1, 1, 1, 1, 1, 1))

  deallocate (psi)
  call lq_field_free(x)
  call lq_field_free(b)
  call lq_operator_free(op)
  call lq_gauge_free(gauge)
  call lq_context_free(context)

contains

  subroutine check(status)
    integer(c_int), intent(in) :: status
    if (status == LQ_OK) return
    write (error_unit, '(2a)') 'solve: ', lq_text(lq_last_error())
    stop 1
  end subroutine

end program
