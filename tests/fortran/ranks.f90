! A program in Fortran hands over a communicator of its own: here the last rank is alone, and the others together.
program ranks
  use lattiq
  use mpi
  implicit none

  integer(c_int), target :: group
  integer :: rank, world, members, error
  type(c_ptr) :: context

  call MPI_Init(error)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
  call MPI_Comm_size(MPI_COMM_WORLD, world, error)
  call MPI_Comm_split(MPI_COMM_WORLD, merge(1, 0, rank == world - 1), -rank, group, error)
  call MPI_Comm_rank(group, rank, error)
  call MPI_Comm_size(group, members, error)
  if (lq_context_new(lq_context_options(mpi_fortran_comm=c_loc(group)), context) /= LQ_OK) then
    print '(a)', lq_text(lq_last_error())
    error stop
  end if
  if (lq_context_rank(context) /= rank) error stop 'another rank'
  if (lq_context_rank_count(context) /= members) error stop 'another number of ranks'
  call lq_context_free(context)

  group = MPI_COMM_NULL
  if (lq_context_new(lq_context_options(mpi_fortran_comm=c_loc(group)), context) /= LQ_ERR_ARGUMENT) error stop 'null'
  call MPI_Finalize(error)
end program
