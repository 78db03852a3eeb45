! Correct and frugal uses of arrays, intrinsics, input and output.
module physics
  implicit none
  real(8) :: coefficients(3) = [0.25d0, 0.5d0, 0.25d0]
  !$omp declare target(coefficients)
contains
  pure real(8) function smoothed(values)
    !$omp declare target
    real(8), intent(in) :: values(:)
    smoothed = dot_product(coefficients, values)
  end function

  subroutine sweep(from, to)
    real(8), intent(in) :: from(0:)
    real(8), intent(inout) :: to(0:)
    integer :: i
    !$omp target parallel do
    do i = 1, ubound(from, 1) - 1
      to(i) = smoothed(from(i - 1:i + 1))
    end do
  end subroutine
end module

program clean
  use physics
  !$ use omp_lib
  implicit none
  integer, parameter :: n = 1000
  real(8), allocatable :: u(:), v(:)
  real(8) :: a(16, 16), b(16, 16), c(16, 16), total, saved(n)
  integer :: i, step, unit, counts(0:9), odd(n)
  logical :: on_host

  allocate(u(0:n + 1), v(0:n + 1))
  u = [(mod(i * i, 17), i = 0, n + 1)]
  v = u
  !$omp target enter data map(to: u, v(:))
  do step = 1, 10
    call sweep(u, v)
    call sweep(v, u)
  end do
  !$omp target update from(u(1:n))
  !$omp target exit data map(release: u, v)
  open(newunit=unit, status='scratch', form='unformatted')
  write(unit) u(1:n)
  rewind(unit)
  read(unit) saved
  close(unit)

  total = 0
  !$omp target parallel do reduction(+: total) map(to: saved) map(tofrom: total)
  do i = 1, n
    total = total + saved(i)
  end do
  print '(f0.2)', total

  a = reshape([(i, i = 1, 256)], shape(a))
  b = transpose(a) + 1
  !$omp target map(to: a, b) map(from: c, on_host)
  c = matmul(a, b) + cshift(a, 1)
  on_host = .false.
  !$ on_host = omp_is_initial_device()
  print '(a)', 'from a kernel'
  !$omp end target
  print '(f0.0, l2)', sum(c), on_host

  counts = 0
  !$omp target parallel do map(tofrom: counts)
  do i = 1, n
    !$omp atomic update
    counts(mod(i, 10)) = counts(mod(i, 10)) + 1
  end do
  print '(10i4)', counts

  !$omp target map(alloc: odd) map(from: total)
  odd(1::2) = 3
  total = sum(odd(1::2)) + sum(odd, mask=[(mod(i, 2) == 1, i = 1, n)])
  !$omp end target
  print '(f0.0)', total
end program
