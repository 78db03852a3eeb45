! A kernel-bound five-point stencil on resident data. Usage: stencil_fortran SIDE SWEEPS
program stencil
  implicit none
  real(8), allocatable :: u(:, :), v(:, :)
  character(20) :: word
  integer :: side, sweeps, step, i, j

  call get_command_argument(1, word)
  read(word, *) side
  call get_command_argument(2, word)
  read(word, *) sweeps
  allocate(u(side, side), v(side, side))
  do j = 1, side
    do i = 1, side
      u(i, j) = mod(79 * i + 19 * j, 101)
      v(i, j) = u(i, j)
    end do
  end do
  !$omp target data map(tofrom: u) map(to: v)
  do step = 1, sweeps, 2
    call sweep(u, v)
    call sweep(v, u)
  end do
  !$omp end target data
  print '(f0.3)', sum(u)

contains

  subroutine sweep(from, to)
    real(8), intent(in) :: from(:, :)
    real(8), intent(inout) :: to(:, :)
    integer :: i, j
    !$omp target parallel do private(i)
    do j = 2, size(from, 2) - 1
      do i = 2, size(from, 1) - 1
        to(i, j) = 0.2d0 * (from(i, j) + from(i - 1, j) + from(i + 1, j) &
                            + from(i, j - 1) + from(i, j + 1))
      end do
    end do
  end subroutine
end program
