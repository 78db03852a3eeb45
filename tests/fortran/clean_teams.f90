! Each way to share a loop. The floor is both arrays and the sum, once each way.
! needed: 80808
program teams
  implicit none
  integer, parameter :: n = 100
  real :: a(n), b(n,n), s
  integer :: i, j, nt
  a = 1; b = 2; s = 0; nt = 4
  !$omp target data map(tofrom: a, b)
  !$omp target teams distribute parallel do simd num_teams(nt), thread_limit(max(1,64))
  do i = 1, n
    a(i) = a(i) + i
  end do
  !$omp end target teams distribute parallel do simd
  !$OMP TARGET TEAMS & ! distribute the rows
  !$OMP& DISTRIBUTE &
  !$OMP& NUM_TEAMS(3) &
  !$OMP& REDUCTION(+:s) &
  !$OMP& THREAD_LIMIT(3)
  do j = 1, n
    !$omp parallel do reduction(+:s)
    do i = 1, n
      s = s + b(i,j)
    end do
  end do
  !$omp target teams loop collapse(2)
  do j = 1, n
    do i = 1, n
      b(i,j) = b(i,j) + a(i)
    end do
  end do
  !$omp target
  !$omp teams distribute parallel do schedule(static,1)
  do i = 1, n
    a(i) = a(i) * 2
  end do
  !$omp end teams distribute parallel do
  !$omp end target
  !$omp target teams num_teams(2)
  !$omp distribute parallel do
  do i = 1, n
    a(i) = a(i) * 2
  end do
  !$omp end target teams
  !$omp target teams distribute simd
  do i = n, 1, -2
    a(i) = a(i) * 2
  end do
  !$omp target parallel
  !$omp do schedule(dynamic)
  do i = 1, n
    a(i) = a(i) + 2
  end do
  !$omp single
  a(1) = 7
  !$omp end single
  !$omp critical
  a(2) = 7
  !$omp end critical
  !$omp barrier
  !$omp end target parallel
  !$omp target teams distribute parallel do
  do i = 1, 0
    a(i) = 0
  end do
  !$omp end target data
  print *, sum(a), sum(b), s
end program
